import type { Undrawn } from '../../core/page/line.ts';
import { CONTAINERS } from '../snapshot/roles.ts';
import { SnapshotNode } from '../snapshot/snapshot-node.ts';
import type { Visibility } from '../visibility.ts';

/** Gives an element's line the state `undrawn`, and adds a line if it has none. Its nodes begin at `start`. */
export function markUndrawn(nodes: SnapshotNode[], start: number, { element, inView }: Visibility, undrawn: Undrawn) {
  const own = nodes[start];
  const added = new SnapshotNode(element, 'group', '', undrawn, inView);
  if (undrawn === 'transparent') {
    // Sections that follow each other share one line.
    const previous = nodes.findLast(({ states }, index) => index < start && !states.endsWith('hidden'));
    if (previous?.states !== undrawn) nodes.splice(start, 0, added);
  } else if (own?.element === element && (own.control || CONTAINERS.has(own.role)))
    own.states = `${undrawn} ${own.states}`.trim();
  else nodes.push(added.set({ children: nodes.splice(start) }));
}
