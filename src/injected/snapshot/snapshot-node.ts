/** An element or a run of text that a scan found. It becomes a line of the report, unless it is pruned. */
export class SnapshotNode {
  readonly element: Element;
  readonly role: string;
  name: string;
  states: string;
  readonly inView: boolean;
  children: SnapshotNode[] = [];
  /** Numbers the runs of text that lie directly in one element, from 1. The element's own node has 0. */
  slot = 0;
  control = false;
  /** The node is a row or a list item or, with the role `group`, one of several similar containers. */
  item = false;
  /** The node's structure is only a guess, so it is pruned unless it helps to tell twins or items apart. */
  guessed = false;
  modal = false;
  /** The node is an `img` that stands for an icon, a bar or a shape. It has hints for states if it has no name. */
  icon: 'picture' | 'colour' | undefined = undefined;
  /** What the element, or content that has no line of its own, says on hovering or to a screen reader. */
  tooltips: string[] | undefined = undefined;
  /** The hints of the icons beside a control's words. Only a query shows them, unless they tell it from its like. */
  pictures: string[] | undefined = undefined;
  /** States that only a query shows. */
  extra: string[] | undefined = undefined;
  /** Another node in the document has the same role and name. */
  twin = false;
  /** `identify` sets `id` and `place`. */
  id = 0;
  place = 0;

  constructor(element: Element, role: string, name: string, states: string, inView: boolean) {
    this.element = element;
    this.role = role;
    this.name = name;
    this.states = states;
    this.inView = inView;
  }

  /** Changes the node in place. A copy would get another hidden class in V8, which would slow the walk. */
  set(changes: Partial<SnapshotNode>): this {
    return Object.assign(this, changes);
  }

  addTooltips(tooltips: string[] | undefined): void {
    if (tooltips?.length) this.tooltips = [...(this.tooltips ?? []), ...tooltips];
  }
}

export function visit(nodes: SnapshotNode[], each: (node: SnapshotNode) => void): void {
  for (const node of nodes) {
    each(node);
    visit(node.children, each);
  }
}

export function some(nodes: SnapshotNode[], test: (node: SnapshotNode) => unknown): boolean {
  for (const node of nodes) if (test(node) || some(node.children, test)) return true;
  return false;
}

export function isHiddenText({ role, states }: SnapshotNode): boolean {
  return role === 'text' && states === 'hidden';
}

/** Whether a node is an icon with no words. */
export function isHint({ icon, name }: SnapshotNode): boolean {
  return !!icon && !name;
}

/** An icon with no words has no say in how the element around it is reported. */
export function withoutHints(nodes: SnapshotNode[]): SnapshotNode[] {
  return nodes.some(isHint) ? nodes.filter((each) => !isHint(each)) : nodes;
}

export function textOf(nodes: SnapshotNode[], texts: string[] = []): string[] {
  for (const node of nodes) {
    if (!node.name) textOf(node.children, texts);
    // An icon's words often repeat the text beside it.
    else if (!isHiddenText(node) && !(node.role === 'img' && nodes.some((other) => repeats(node, other))))
      texts.push(node.name);
  }
  return texts;
}

function repeats(icon: SnapshotNode, other: SnapshotNode): boolean {
  return other.role === 'text' && other.name === icon.name;
}
