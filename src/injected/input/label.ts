import { quote } from '../../core/text.ts';
import { nameOf } from '../snapshot/names.ts';
import { CONTROLS, roleOf } from '../snapshot/roles.ts';
import { tidy } from '../text.ts';
import { closest, contains, pathOf, topModal } from '../tree.ts';

const MAX_LABEL = 80;

/** Names an element for an error message: by its role and accessible name, or else by its text. */
export function labelOf(element: Element): string {
  const role = roleOf(element);
  const text = element instanceof HTMLElement && role !== 'textbox' ? element.innerText : '';
  const name = nameOf(element, role) || tidy(text);
  if (name) return `${role || 'element'} ${quote(name, MAX_LABEL)}`;
  if (role) return `an unnamed ${role}`;
  return `element ${quote(element.localName + (element.id ? `#${element.id}` : ''), MAX_LABEL)}`;
}

/** Finds the whole overlay, such as a dialog or a banner, that `hit` is part of and that lies over `covered`. */
export function layerOf(hit: Element, covered: Element): Element {
  let layer = hit;
  for (const outer of pathOf(hit).filter((each) => !contains(each, covered))) {
    if (roleOf(outer).endsWith('dialog')) return outer;
    if (/fixed|absolute|sticky/.test(getComputedStyle(outer).position)) layer = outer;
  }
  return layer;
}

export function labelOfCover(hit: Element, layer: Element): string {
  const control = closest(hit, (outer) => outer === layer || CONTROLS.has(roleOf(outer)));
  if (control && control !== layer) return `${labelOf(control)} in ${labelOf(layer)}`;
  // A backdrop has no text to name it by, so the error names its dialog, which is what has to be closed.
  const dialog = !layer.textContent.trim() && topModal();
  return dialog ? `the backdrop of ${labelOf(dialog)}` : labelOf(layer);
}
