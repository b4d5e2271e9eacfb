import type { Visibility } from '../visibility.ts';

const NOT_ITEMS = /^(p|h\d|td|th|section|script|style|br|option|label|input|slot)$/;

/** Whether an element looks like a card. Cards often have no role, only siblings with the same tag and class. */
export function isOneOfSeveral({ element, display }: Visibility): boolean {
  if (display === 'inline' || !element.firstElementChild) return false;
  return alike(element, element.previousElementSibling) || alike(element, element.nextElementSibling);
}

/**
 * Whether a container holds a series of similar items. If it takes clicks, it then does so for each item, and a click
 * on the container would hit whichever is in the middle. The lines of a single card look similar too, so more evidence
 * is needed when there is only a pointer cursor and no listener.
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

/** `classList` is avoided because it allocates an object that lives as long as the element. */
function firstClassOf(element: Element): string | undefined {
  return element.getAttribute('class')?.match(/[^ \t\n\f\r]+/)?.[0];
}
