/** One thing that a look at the document found: what becomes a line, if it is not pruned. */
export interface Seen {
  element: Element;
  role: string;
  name: string;
  states: string;
  children: Seen[];
  inView: boolean;
  /** Tells apart the runs of text that lie directly in one element. */
  slot: number;
  control?: boolean;
  /** A row or list item, or else, with the role `group`, one of several like boxes. */
  item?: boolean;
  /** Only a guess at structure, which is dropped unless it tells twins apart. */
  guessed?: boolean;
  modal?: boolean;
  /** The same role and name occur elsewhere in the document. */
  twin?: boolean;
  id: number;
}

export function visit(nodes: Seen[], each: (node: Seen) => void): void {
  for (const node of nodes) {
    each(node);
    visit(node.children, each);
  }
}

export function some(nodes: Seen[], test: (node: Seen) => unknown): boolean {
  return nodes.some((node) => test(node) || some(node.children, test));
}

export function isHiddenText({ role, states }: Seen): boolean {
  return role === 'text' && states === 'hidden';
}

export function textOf(nodes: Seen[]): string[] {
  return nodes.flatMap((node) => (isHiddenText(node) ? [] : node.name ? [node.name] : textOf(node.children)));
}
