/** One thing that a look at the document found: what becomes a line, if it is not pruned. */
export interface SnapshotNode {
  element: Element;
  role: string;
  name: string;
  states: string;
  children: SnapshotNode[];
  inView: boolean;
  /** Tells apart the runs of text that lie directly in one element. */
  slot: number;
  control: boolean;
  /** A row or list item, or else, with the role `group`, one of several like boxes. */
  item: boolean;
  /** Only a guess at structure, which is dropped unless it tells twins apart. */
  guessed: boolean;
  modal: boolean;
  /** The same role and name occur elsewhere in the document. */
  twin: boolean;
  /** Both are given by `identify`. */
  id: number;
  place: number;
}

/** Every node has all the fields, so that they are of a single shape. */
export function createNode(
  element: Element,
  role: string,
  name: string,
  states: string,
  inView: boolean,
): SnapshotNode {
  return {
    element,
    role,
    name,
    states,
    children: [],
    inView,
    slot: 0,
    control: false,
    item: false,
    guessed: false,
    modal: false,
    twin: false,
    id: 0,
    place: 0,
  };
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

export function textOf(nodes: SnapshotNode[], texts: string[] = []): string[] {
  for (const node of nodes) {
    if (!node.name) textOf(node.children, texts);
    else if (!isHiddenText(node)) texts.push(node.name);
  }
  return texts;
}
