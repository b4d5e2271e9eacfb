import { closest, pathOf, unshadowed } from '../tree.ts';

export const LIVE_REGIONS =
  ':is([role=alert], [role=status], [role=log], [aria-live=polite], [aria-live=assertive], output):not([aria-live=off])';
/** A floating box with one of these is something to work in, and no message. */
const NOT_IN_TOAST =
  'input, select, textarea, nav, dialog, [role*=menu], [role=listbox], [role=tooltip], [role=dialog], [role=tablist]';
/** In a live region with more text than this, such as a table of results, only the changed element speaks. */
const MAX_REGION_TEXT = 1000;
const MAX_TOAST_TEXT = 300;
const MAX_TOAST_CONTROLS = 2;
const MAX_TOAST_DEPTH = 5;
const MAX_TOAST_SHARE = 0.25;

/** The alert, live region or toast through which a change to this element speaks, if there is one. */
export function regionOf(element: Element): Element | undefined {
  const live = closest(element, (each) => unshadowed(each).matches(LIVE_REGIONS));
  if (live) return [live, element].find((each) => unshadowed(each).textContent.length <= MAX_REGION_TEXT);
  return pathOf(element).slice(0, MAX_TOAST_DEPTH).find(isToast);
}

/** Many toasts have no role. They are small boxes of text that are fixed to the window. */
function isToast(element: Element): boolean {
  if (getComputedStyle(element).position !== 'fixed') return false;
  const dom = unshadowed(element);
  // A live region inside it speaks for itself.
  if (dom.matches(NOT_IN_TOAST) || dom.querySelector(`${NOT_IN_TOAST}, ${LIVE_REGIONS}`)) return false;
  if (dom.querySelectorAll('a, button').length > MAX_TOAST_CONTROLS) return false;
  const { width, height } = dom.getBoundingClientRect();
  return width * height <= innerWidth * innerHeight * MAX_TOAST_SHARE && dom.textContent.length <= MAX_TOAST_TEXT;
}
