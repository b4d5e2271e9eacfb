import type { Visibility } from '../visibility.ts';

const NOT_ITEMS = /^(p|h\d|td|th|section|script|style|br|option|label|input|slot)$/;

/** Cards are often plain boxes, known only by having neighbours of the same make. */
export function isOneOfSeveral({ element, display }: Visibility): boolean {
  if (display === 'inline' || !element.firstElementChild) return false;
  return alike(element, element.previousElementSibling) || alike(element, element.nextElementSibling);
}

/**
 * Whether a box holds a run of like items. One that takes clicks then takes them for each item, and a click on the
 * box as a whole would hit whichever lies in the middle. The lines of one card look much the same, so where only the
 * cursor tells, it takes more to be sure.
 */
export function holdsSimilarItems(box: Element, listens: boolean): boolean {
  const { firstElementChild: first, lastElementChild: last } = box;
  if (first?.localName === 'li') return true;
  const second = first?.nextElementSibling;
  if (!first || !second || NOT_ITEMS.test(first.localName) || !alike(first, second) || !alike(first, last))
    return false;
  const classed = firstClassOf(first) !== undefined;
  return listens ? classed || first.localName !== 'span' : classed && second !== last;
}

function alike(element: Element, other: Element | null): boolean {
  return other?.localName === element.localName && firstClassOf(other) === firstClassOf(element);
}

/** `classList` would make an object that lives as long as the element. */
function firstClassOf(element: Element): string | undefined {
  return element.getAttribute('class')?.match(/[^ \t\n\f\r]+/)?.[0];
}
