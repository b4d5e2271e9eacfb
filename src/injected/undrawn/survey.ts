import { type Area, viewportOf } from '../area.ts';
import { childrenOf, isElement, isText, shadowOf } from '../tree.ts';

// A virtual list draws only the rows near its scroll position, and leaves room for the rest. Libraries differ in how they
// leave that room, so it is found by geometry: a blank stretch of the scroll range that begins where a run of rows ends.

export type Axis = 'x' | 'y';

/** A stretch along one axis, in viewport coordinates. */
export interface Span {
  start: number;
  end: number;
}

export interface Row extends Span {
  element: Element;
}

/** A blank stretch that lies directly before or after the rows of `list`. */
export interface Gap extends Span {
  list: Element;
  side: 'before' | 'after';
}

export interface Survey {
  /** The part of the scroll range that the pane shows now. */
  window: Span;
  gaps: Gap[];
  /** Where the pane's text ends. */
  textEnd: number;
}

/** A list with more rows than this has drawn them all. */
const MAX_ROWS = 1000;
const MIN_ROWS = 3;
/** The most room that margins are taken to leave between two rows. */
export const MARGIN_PX = 60;
const PICTURES = 'img, svg, canvas, video, iframe, input, textarea, select, object, embed';

/** Measures a pane's content along one axis. It enters only large elements, so it is quick on any page. */
export function surveyPane(pane: Element, axis: Axis): Survey {
  const window = windowOf(pane, axis);
  const filled: Span[] = [];
  const sizedByScript: Span[] = [];
  const lists = new Map<Element, Row[]>();
  let textEnd = -Infinity;

  const fill = (element: Element, span: Span) => {
    filled.push(span);
    if (span.end > textEnd && span.end > window.end && hasText(element)) textEnd = span.end;
  };
  const enter = (element: Element, span: Span) => {
    if (element.childElementCount > MAX_ROWS || element.matches(PICTURES) || hasOwnText(element))
      return fill(element, span);
    const children = spansWithin(element, axis);
    const rows = rowsAmong(children);
    if (new Set(rows.map(({ start }) => Math.round(start))).size >= MIN_ROWS) lists.set(element, rows);
    for (const child of children) {
      if (/height|width|padding/.test(child.element.getAttribute('style') ?? '')) sizedByScript.push(child);
      const size = sizeOf(child);
      if ((size === 0 || size * 2 >= sizeOf(window)) && !clips(child.element, size)) enter(child.element, child);
      else if (rows.includes(child) && (lists.has(element) || !isEmpty(child.element))) fill(child.element, child);
    }
  };
  enter(pane, rangeOf(pane, axis));

  const gaps = [...lists].flatMap(([list, rows]) =>
    blanksIn(rangeOf(pane, axis, list), filled).flatMap((blank): Gap[] => {
      const middle = (blank.start + blank.end) / 2;
      if (rows.some(({ start, end }) => start < middle && middle < end)) return [];
      // A style sheet's padding is rarely as large as the pane, while a list computes its size and sets it inline.
      const computed = sizedByScript.some(({ start, end }) => start < middle && middle < end);
      if (sizeOf(blank) < (computed ? Math.max(2 * usualSize(rows), MARGIN_PX) : sizeOf(window))) return [];
      if (rows.some(({ end }) => Math.abs(end - blank.start) <= MARGIN_PX)) return [{ ...blank, list, side: 'after' }];
      return rows.some(({ start }) => Math.abs(start - blank.end) <= MARGIN_PX)
        ? [{ ...blank, list, side: 'before' }]
        : [];
    }),
  );
  return { window, gaps, textEnd };
}

/** The lists that have left room off screen. Room that is on screen and still blank is only empty space. */
export function virtualListsIn({ window, gaps }: Survey): Element[] {
  const offScreen = gaps.filter(({ start, end }) => start >= window.end - MARGIN_PX || end <= window.start + MARGIN_PX);
  return [...new Set(offScreen.map(({ list }) => list))];
}

/** A list's rows in the order of their places, which need not be their order in the DOM. */
export function rowsOf(list: Element): Row[] {
  const left = ({ element }: Row) => element.getBoundingClientRect().left;
  return rowsAmong(spansWithin(list, 'y')).sort((a, b) => Math.round(a.start - b.start) || left(a) - left(b));
}

export function windowOf(pane: Element, axis: Axis): Span {
  return along(pane === document.documentElement ? viewportOf(window) : pane.getBoundingClientRect(), axis);
}

/** All that a pane can be scrolled over. An editor that scrolls by script moves its list, which has the full size. */
export function rangeOf(pane: Element, axis: Axis, list?: Element): Span {
  if (axis === 'y' && list instanceof HTMLElement && list !== pane && list.style.height && isScrolledByScript(pane))
    return along(list.getBoundingClientRect(), axis);
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = scrollerOf(pane);
  const { start, end } = windowOf(pane, axis);
  if (axis === 'y') return { start: start - scrollTop, end: start - scrollTop + scrollHeight };
  return getComputedStyle(pane).direction === 'rtl'
    ? { start: end - scrollLeft - scrollWidth, end: end - scrollLeft }
    : { start: start - scrollLeft, end: start - scrollLeft + scrollWidth };
}

export function isScrolledByScript(pane: Element): boolean {
  return pane !== document.documentElement && !/auto|scroll/.test(getComputedStyle(pane).overflowY);
}

export function scrollerOf(pane: Element): Element {
  return (pane === document.documentElement && document.scrollingElement) || pane;
}

export function sizeOf({ start, end }: Span): number {
  return end - start;
}

function along({ left, top, right, bottom }: Area, axis: Axis): Span {
  return axis === 'x' ? { start: left, end: right } : { start: top, end: bottom };
}

function spansWithin(parent: Element, axis: Axis): Row[] {
  return childrenOf(parent)
    .filter(isElement)
    .map((element) => ({ element, ...along(element.getBoundingClientRect(), axis) }));
}

/** Leaves out the spacers. An empty element of a row's size is a row, such as a blank line in an editor. */
function rowsAmong(children: Row[]): Row[] {
  const drawn = children.filter((child) => sizeOf(child) > 0);
  const largest = 1.5 * usualSize(drawn);
  return drawn.filter((child) => sizeOf(child) <= largest || !isEmpty(child.element));
}

function usualSize(rows: Span[]): number {
  return rows.map(sizeOf).sort((a, b) => a - b)[(rows.length - 1) >> 1] ?? 0;
}

function blanksIn(range: Span, filled: Span[]): Span[] {
  const blanks: Span[] = [];
  let reached = range.start;
  for (const { start, end } of [...filled.sort((a, b) => a.start - b.start), { start: range.end, end: range.end }]) {
    if (start > reached && reached < range.end) blanks.push({ start: reached, end: Math.min(start, range.end) });
    reached = Math.max(reached, end);
  }
  return blanks;
}

/** Whether an element's content stays inside it. Such an element is a pane of its own, or shows nothing. */
function clips(element: Element, size: number): boolean {
  const { display, overflow } = getComputedStyle(element);
  if (display === 'none') return true;
  if (overflow === 'visible' || element === document.body) return false;
  // A list's wrapper often has `overflow: hidden` although it is as large as its content.
  return size === 0 || element.scrollHeight > element.clientHeight + MARGIN_PX;
}

function isEmpty(element: Element): boolean {
  return !(shadowOf(element) || element.matches(PICTURES) || element.querySelector(PICTURES) || hasText(element));
}

function hasText(element: Element): boolean {
  return document.createTreeWalker(element, NodeFilter.SHOW_TEXT, acceptWords).nextNode() !== null;
}

function acceptWords(node: Node): number {
  return /\S/.test(node.nodeValue ?? '') ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP;
}

function hasOwnText(element: Element): boolean {
  return childrenOf(element).some((child) => isText(child) && /\S/.test(child.data));
}
