import { closest, findWithin, isHtmlOrBody } from '../tree.ts';

/** Finds the control that a step's target refers to: itself, or the one that it labels, is inside or alone holds. */
export function controlFor(element: Element, isKind: (candidate: Element) => boolean): Element | undefined {
  if (isKind(element)) return element;
  const label = closest(element, (outer) => outer.matches('label, a[href], button'));
  if (label instanceof HTMLLabelElement && label.control && isKind(label.control)) return label.control;
  const around = closest(element, isKind);
  if (around || isHtmlOrBody(element)) return around ?? undefined;
  const inside = findWithin(element, isKind);
  const drawn =
    inside.length > 1 ? inside.filter((each) => each.checkVisibility() && each.ariaHidden !== 'true') : inside;
  return drawn.length === 1 ? drawn[0] : undefined;
}
