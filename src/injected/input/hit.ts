import { lastReported } from '../snapshot/identity.ts';
import { CONTROLS, roleOf } from '../snapshot/roles.ts';
import { standInFor } from '../stand-in.ts';
import { closest, contains, isHtmlOrBody, parentOf, rangeAround, shadowOf } from '../tree.ts';
import { visibilityOf } from '../visibility.ts';

export interface Point {
  x: number;
  y: number;
}

const FIELDS = 'input:not([type=hidden]), select, textarea';
/** The most that a box may measure and be taken for one field's decoration. */
const MAX_WRAPPER_PX = 100;

/** What a pointer at this point would reach, through shadow roots. */
export function hitAt({ x, y }: Point, from = document.elementFromPoint(x, y)): Element | null {
  const inner = from && shadowOf(from)?.elementFromPoint(x, y);
  if (!from || !inner) return from;
  if (inner !== from) return contains(from, inner) ? hitAt({ x, y }, inner) : from;
  // Text that is slotted in is reported as its host's, though its events go through the slot.
  const slotted = [...from.childNodes].find((node) => node instanceof Text && textLiesAt(node, x, y));
  return (slotted instanceof Text && parentOf(slotted)) || from;
}

/** What a person would point at to use the element, best first. */
export function surfacesOf(element: Element): Element[] {
  if (!element.matches(FIELDS)) return [element];
  const visibility = visibilityOf(element);
  const standIn = visibility.visible ? undefined : standInFor(element, visibility);
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  return [...new Set([element, ...(standIn ? [standIn] : []), ...labels])];
}

/** Whether input on `hit` is input on the element. A control inside the element takes it for itself. */
export function reaches(element: Element, hit: Element, surfaces = surfacesOf(element)): boolean {
  const surface = surfaces.find((each) => contains(each, hit));
  if (surface) return !controlWithin(surface, hit, element);
  if (element.matches(FIELDS)) return decorates(hit, element);
  const letsThrough = !CONTROLS.has(roleOf(element)) && getComputedStyle(element).pointerEvents === 'none';
  return letsThrough && hit !== document.documentElement && contains(hit, element);
}

/** The control inside `outer` that `hit` is part of. */
export function controlWithin(outer: Element, hit: Element, except?: Element): Element | undefined {
  const takesInput = (inner: Element) => {
    const role = roleOf(inner);
    if (inner instanceof HTMLLabelElement) return !!inner.control && inner.control !== except;
    return (CONTROLS.has(role) && role !== 'gridcell') || role === 'iframe' || inner.hasAttribute('onclick');
  };
  const found = closest(hit, (inner) => inner === outer || inner === except || takesInput(inner));
  return found && found !== outer && found !== except ? found : undefined;
}

/** Whether `hit` is part of something inside `outer` that has no role, and that reports give as a control of its own. */
export function isInNestedClickable(outer: Element, hit: Element): boolean {
  const isOther = (each: Element) => {
    const seen = lastReported(each);
    return !!seen?.control && seen.name !== lastReported(outer)?.name && !roleOf(each);
  };
  const inner = closest(hit, (each) => each === outer || isOther(each));
  return inner !== outer && contains(outer, inner);
}

/** A placeholder, a tick or a chosen value that the page draws over its field. */
function decorates(hit: Element, field: Element): boolean {
  let wrapper = parentOf(field);
  for (let steps = 0; wrapper && steps < 2 && !contains(wrapper, hit); steps++) wrapper = parentOf(wrapper);
  if (!wrapper || isHtmlOrBody(wrapper) || !contains(wrapper, hit)) return false;
  const { height } = wrapper.getBoundingClientRect();
  return (
    field.checkVisibility() &&
    height <= MAX_WRAPPER_PX &&
    hit.getBoundingClientRect().height <= height + 2 &&
    wrapper.querySelectorAll(FIELDS).length <= 1 &&
    !controlWithin(wrapper, hit, field)
  );
}

function textLiesAt(text: Text, x: number, y: number): boolean {
  const boxes = [...rangeAround(text).getClientRects()];
  return boxes.some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}
