import { childrenOf, closest, isElement } from '../tree.ts';

/** The elements under one that pass a test, through shadow roots. It does not look inside those that pass. */
export function findWithin(element: Element, test: (inner: Element) => boolean): Element[] {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => (test(child) ? [child] : findWithin(child, test)));
}

/** The control of a kind that a target means: itself, the one that it labels, is part of, or alone holds. */
export function controlMeant(element: Element, isKind: (candidate: Element) => boolean): Element | undefined {
  if (isKind(element)) return element;
  const label = closest(element, (outer) => outer.matches('label, a[href], button'));
  if (label instanceof HTMLLabelElement && label.control && isKind(label.control)) return label.control;
  const around = closest(element, isKind);
  if (around || element === document.body || element === document.documentElement) return around ?? undefined;
  const inside = findWithin(element, isKind);
  const drawn = inside.length > 1 ? inside.filter((each) => each.checkVisibility()) : inside;
  return drawn.length === 1 ? drawn[0] : undefined;
}
