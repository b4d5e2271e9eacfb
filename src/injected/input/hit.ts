import type { Point } from '../../core/viewer/screen.ts';
import { includesPoint } from '../area.ts';
import { lastReported } from '../snapshot/identity.ts';
import { CONTROLS, roleOf } from '../snapshot/roles.ts';
import { editContextOf, standInFor } from '../stand-in.ts';
import { closest, contains, isHtmlOrBody, parentOf, rangeAround, shadowOf, wrappersOf } from '../tree.ts';
import { visibilityOf } from '../visibility.ts';

const FIELDS = 'input:not([type=hidden]), select, textarea';
/** A wrapper that is taller than this is too large to be the decoration of one field. */
const MAX_WRAPPER_PX = 100;

/** The innermost element at a point, looking through shadow roots. */
export function hitAt({ x, y }: Point, from = document.elementFromPoint(x, y)): Element | null {
  const inner = from && shadowOf(from)?.elementFromPoint(x, y);
  if (!from || !inner) return from;
  if (inner !== from) return contains(from, inner) ? hitAt({ x, y }, inner) : from;
  // For slotted text, `elementFromPoint` gives the shadow host, although the text's events go through the slot.
  const liesThere = (text: Text) => [...rangeAround(text).getClientRects()].some((box) => includesPoint(box, { x, y }));
  const slotted = [...from.childNodes].find((node) => node instanceof Text && liesThere(node));
  return (slotted instanceof Text && parentOf(slotted)) || from;
}

/** The elements that a person could click to use this one, best first: itself, its stand-in and its labels. */
export function surfacesOf(element: Element): Element[] {
  if (!element.matches(FIELDS) && !editContextOf(element)) return [element];
  const visibility = visibilityOf(element);
  const standIn = visibility.visible ? undefined : standInFor(element, visibility);
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  return [...new Set([element, ...(standIn ? [standIn] : []), ...labels])];
}

/** Whether input on `hit` counts as input on the element. It does not if a nested control would take it. */
export function reaches(element: Element, hit: Element, surfaces = surfacesOf(element)): boolean {
  const surface = surfaces.find((each) => contains(each, hit));
  if (surface) return !controlWithin(surface, hit, element);
  if (element.matches(FIELDS)) return decorates(hit, element);
  const letsThrough = !CONTROLS.has(roleOf(element)) && getComputedStyle(element).pointerEvents === 'none';
  return letsThrough && hit !== document.documentElement && (contains(hit, element) || liesUnder(hit, element));
}

/** Whether `hit` is drawn under an element of the same small group, as a diagram's shape is under its label. */
function liesUnder(hit: Element, element: Element): boolean {
  const group = wrappersOf(element, 3).find((outer) => contains(outer, hit));
  const isRaised = (outer: Element) =>
    /^[1-9]/.test(getComputedStyle(outer).zIndex) || /fixed|sticky/.test(getComputedStyle(outer).position);
  const precedes = !!(element.compareDocumentPosition(hit) & Node.DOCUMENT_POSITION_PRECEDING);
  return !!group && precedes && closest(hit, (outer) => outer === group || isRaised(outer)) === group;
}

/** The control nested in `outer` that contains `hit`, if there is one. */
export function controlWithin(outer: Element, hit: Element, except?: Element): Element | undefined {
  const takesInput = (inner: Element) => {
    const role = roleOf(inner);
    if (inner instanceof HTMLLabelElement) return !!inner.control && inner.control !== except;
    return (CONTROLS.has(role) && role !== 'gridcell') || role === 'iframe' || inner.hasAttribute('onclick');
  };
  const found = closest(hit, (inner) => inner === outer || inner === except || takesInput(inner));
  return found && found !== outer && found !== except ? found : undefined;
}

/** Whether `hit` is in a descendant of `outer` that has no role, but that reports list as a separate control. */
export function isInNestedClickable(outer: Element, hit: Element): boolean {
  const isOther = (each: Element) => {
    const seen = lastReported(each);
    return !!seen?.control && seen.name !== lastReported(outer)?.name && !roleOf(each);
  };
  const inner = closest(hit, (each) => each === outer || isOther(each));
  return inner !== outer && contains(outer, inner);
}

/** Whether `hit` is something that the page draws over its field, such as a placeholder, a tick or a value. */
function decorates(hit: Element, field: Element): boolean {
  const wrapper = wrappersOf(field, 3).find((outer) => contains(outer, hit));
  if (!wrapper || isHtmlOrBody(wrapper)) return false;
  const { height } = wrapper.getBoundingClientRect();
  return (
    field.checkVisibility() &&
    height <= MAX_WRAPPER_PX &&
    hit.getBoundingClientRect().height <= height + 2 &&
    wrapper.querySelectorAll(FIELDS).length <= 1 &&
    !controlWithin(wrapper, hit, field)
  );
}
