import { queryAll } from '../tree.ts';

const NAMING_ATTRIBUTES = ['id', 'name', 'aria-label'];

/**
 * Finds the control that the page has rendered in place of a removed one. This serves only to check what a step did,
 * where the step's target was no ref and so cannot be looked up again.
 */
export function successorOf(control: Element): Element | undefined {
  if (control.isConnected) return control;
  const names = NAMING_ATTRIBUTES.filter((name) => control.getAttribute(name));
  const isSame = (other: Element) => names.every((name) => other.getAttribute(name) === control.getAttribute(name));
  const found = names.length > 0 ? queryAll(CSS.escape(control.localName)).filter(isSame) : [];
  return found.length === 1 ? found[0] : undefined;
}
