// Helpers for the flat tree, which is the DOM as it is rendered: through open and closed shadow roots, and slots.

/** A script cannot reach closed shadow roots, so the worker finds them through CDP and passes them in. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function noteClosedRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  const open = element.shadowRoot;
  // On a form, `shadowRoot` may be a field of that name. Node type 11 is a document fragment.
  return open?.nodeType === 11 ? open : closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement && element.assignedNodes();
  if (assigned && assigned.length > 0) return assigned;
  const children: Node[] = [];
  for (let child: Node | null = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/** Whether an element renders only its own text. A walk can then use `textContent`, and skip its child nodes. */
export function holdsOnlyText(element: Element): boolean {
  return element.childElementCount === 0 && !shadowOf(element) && !(element instanceof HTMLSlotElement);
}

export function parentOf(node: Element | Text): Element | null {
  const { parentNode, parentElement, assignedSlot } = unshadowed(node);
  if (parentNode instanceof ShadowRoot) return parentNode.host;
  const closed = parentElement && closedRoots.get(parentElement);
  const slot = closed && [...closed.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node));
  return assignedSlot ?? slot ?? parentElement;
}

/** The element itself, followed by its ancestors from the nearest to the root. */
export function pathOf(element: Element): Element[] {
  const path: Element[] = [];
  for (let outer: Element | null = element; outer; outer = parentOf(outer)) path.push(outer);
  return path;
}

/** Up to `count` of an element's nearest ancestors, stopping before the body. */
export function wrappersOf(element: Element, count: number): Element[] {
  const outer = count > 0 && parentOf(element);
  return outer && outer !== document.body ? [outer, ...wrappersOf(outer, count - 1)] : [];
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

/** Finds the elements that match a CSS selector, in the document and in every shadow root. */
export function queryAll(selector: string, root: Document | ShadowRoot = document): Element[] {
  const roots = shadowRootsOf(root.querySelectorAll('*'));
  return [...root.querySelectorAll(selector), ...roots.flatMap((inner) => queryAll(selector, inner))];
}

export function shadowRootsOf(elements: ArrayLike<Element>): ShadowRoot[] {
  const roots: ShadowRoot[] = [];
  // On a large page, indexing a NodeList is much faster than iterating over it.
  for (let index = 0; index < elements.length; index++) {
    const root = shadowOf(elements[index] as Element);
    if (root) roots.push(root);
  }
  return roots;
}

/** The descendants that pass a test, through shadow roots. It does not search inside those that pass. */
export function findWithin(element: Element, test: (inner: Element) => boolean): Element[] {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => (test(child) ? [child] : findWithin(child, test)));
}

/** The modal dialog that is on top, if one is open. */
export function topModal(): Element | undefined {
  return [...document.querySelectorAll(':modal, [aria-modal=true]')].findLast((each) => each.checkVisibility());
}

/** Fires the events with which Chrome announces that a person has changed a field. */
export function dispatchChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

export function rangeAround(node: Node): Range {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/**
 * Gives access to a node's real DOM properties. A form's fields shadow those by name, even in an isolated world, so a
 * field named `parentElement` would otherwise make a walk up the tree loop for ever.
 */
export function unshadowed<Kind extends Node>(node: Kind): Kind {
  const prototype = Object.getPrototypeOf(node);
  if (prototype.constructor.name !== 'HTMLFormElement') return node;
  return new Proxy(node, {
    get(form, name) {
      const value = Reflect.get(prototype, name, form);
      return typeof value === 'function' ? value.bind(form) : value;
    },
  });
}

/**
 * Same-origin frames share one wrapper object for a node, with the prototype of whichever frame accessed it first. This
 * gives the node the prototype of the frame that it is in, so that `instanceof` works there.
 */
export function adoptPrototype(node: Node): void {
  const classes = node.ownerDocument?.defaultView as Record<string, typeof Node | undefined> | null | undefined;
  const own = classes?.[Object.getPrototypeOf(node).constructor.name];
  if (own && !(node instanceof own)) Object.setPrototypeOf(node, own.prototype);
}

export function isElement(node: Node): node is Element {
  // A form's field named `nodeType` shadows that property.
  return node.nodeType === 1 || node instanceof HTMLFormElement;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function isHtmlOrBody(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

export function isInputOrTextArea(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}
