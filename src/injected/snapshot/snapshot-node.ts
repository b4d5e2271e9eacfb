/** An element or a run of text that a scan found. It becomes a line of the report, unless it is pruned. */
export interface SnapshotNode {
  element: Element;
  role: string;
  name: string;
  states: string;
  children: SnapshotNode[];
  inView: boolean;
  /** Numbers the runs of text that lie directly in one element, from 1. The element's own node has 0. */
  slot: number;
  control: boolean;
  /** The node is a row or a list item or, with the role `group`, one of several similar containers. */
  item: boolean;
  /** The node's structure is only a guess, so it is pruned unless it helps to tell twins apart. */
  guessed: boolean;
  modal: boolean;
  /** Another node in the document has the same role and name. */
  twin: boolean;
  /** `identify` sets `id` and `place`. */
  id: number;
  place: number;
}

/** Every node is created with all of its fields, so that V8 gives them one hidden class and keeps the walk fast. */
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
