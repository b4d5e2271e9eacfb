import * as z from 'zod';

const size = z.object({ width: z.number(), height: z.number() });
const node = z.object({
  id: z.int(),
  pid: z.int().optional(),
  rect: size,
  get nodes() {
    return z.array(node);
  },
  get floating_nodes() {
    return z.array(node);
  },
});

type Node = z.infer<typeof node>;

/** The screen's size and its windows, the oldest first, from the answer to `swaymsg -t get_tree`. */
export function readSwayTree(json: string): { screen: Node['rect']; windows: Node[] } {
  const root = node.parse(JSON.parse(json));
  const under = (each: Node): Node[] => (each.pid ? [each] : [...each.nodes, ...each.floating_nodes].flatMap(under));
  return { screen: root.rect, windows: under(root).sort((one, other) => one.id - other.id) };
}

/** The command that makes a floating window cover the screen. */
export const FILL = 'resize set 100 ppt 100 ppt, move position 0 0';

export function fills({ rect }: Node, screen: Node['rect']): boolean {
  return rect.width >= screen.width && rect.height >= screen.height;
}
