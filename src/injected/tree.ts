// The tree as it is drawn: through shadow roots of either mode, and their slots.

/** The page cannot give us these, so the worker finds them and hands them in. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function addClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement && element.assignedNodes();
  if (assigned && assigned.length > 0) return assigned;
  const children: Node[] = [];
  for (let child: Node | null = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/** Whether all that is drawn in an element is text of its own. Its nodes then need not be visited, which is costly. */
export function holdsOnlyText(element: Element): boolean {
  return element.childElementCount === 0 && !shadowOf(element) && !(element instanceof HTMLSlotElement);
}

export function parentOf(node: Element | Text): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  const { parentElement, assignedSlot } = node;
  const closed = parentElement && closedRoots.get(parentElement);
  const slot = closed && [...closed.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node));
  return assignedSlot ?? slot ?? parentElement;
}

/** The element itself or its nearest ancestor that passes the test. */
export function closest(element: Element | null, test: (element: Element) => boolean): Element | null {
  let found = element;
  while (found && !test(found)) found = parentOf(found);
  return found;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

export function focusedElement(): Element | null {
  let active = document.activeElement;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active)?.activeElement ?? null;
  return active;
}

/** What matches a CSS selector, in the document and in each shadow root. */
export function queryAll(selector: string, root: Document | ShadowRoot = document): Element[] {
  const roots = [...root.querySelectorAll('*')].flatMap((element) => shadowOf(element) ?? []);
  return [...root.querySelectorAll(selector), ...roots.flatMap((inner) => queryAll(selector, inner))];
}

/**
 * Frames of one origin share a node's object, which is of the classes of whichever met it first. This gives it those of
 * the frame that it is in, so that `instanceof` holds there.
 */
export function naturalise(node: Node): void {
  const classes = node.ownerDocument?.defaultView as Record<string, typeof Node | undefined> | null | undefined;
  const own = classes?.[Object.getPrototypeOf(node).constructor.name];
  if (own && !(node instanceof own)) Object.setPrototypeOf(node, own.prototype);
}

export function isElement(node: Node): node is Element {
  // A form's field named `nodeType` takes that property's place.
  return node.nodeType === 1 || node instanceof HTMLFormElement;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}
