import type { Point } from '../../core/viewer/screen.ts';
import { overlap, viewportOf } from '../area.ts';
import { boxOfArea } from '../image-map.ts';
import { lastReported } from '../snapshot/identity.ts';
import { roleOf } from '../snapshot/roles.ts';
import { tidy } from '../text.ts';
import { childrenOf, isElement, isText, rangeAround } from '../tree.ts';
import { hitAt } from './hit.ts';

const MAX_BOXES = 12;
/** The fractions of a box's width and height at which to try a hit, nearest to the centre first. */
const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9, 0, 1];
const EDGE_PX = 2;

/** The boxes in which a node is drawn: one for each line if it is inline, or its content's if it has none. */
export function boxesOf(node: Node): DOMRect[] {
  if (isText(node)) return boxesOfText(node);
  if (!isElement(node)) return [];
  if (node instanceof HTMLAreaElement) return [boxOfArea(node) ?? []].flat();
  const own = [...node.getClientRects()].filter(hasArea);
  if (own.length > 0) return getComputedStyle(node).visibility === 'visible' ? own.slice(0, MAX_BOXES) : [];
  if (getComputedStyle(node).display === 'none') return [];
  return childrenOf(node).flatMap(boxesOf).slice(0, MAX_BOXES);
}

/** Yields the viewport points at which a click might hit the element, best first. */
export function* pointsOn(element: Element): Generator<Point> {
  const boxes = boxesOf(element).flatMap(inViewport);
  if (boxes.length === 0) return;
  const words = [...nameText(element), ...childrenOf(element).filter(isText)]
    .slice(0, MAX_BOXES)
    .flatMap(boxesOfText)
    .flatMap(inViewport);
  // An element with no role is aimed at by its text first, because the centre of its box may be empty.
  for (const box of roleOf(element) ? [...boxes, ...words] : [...words, ...boxes]) yield within(box, 0.5, 0.5);
  for (const box of boxes) for (const down of SHARES) for (const across of SHARES) yield within(box, across, down);
}

/** What a click at the element's best point would hit. */
export function hitOn(element: Element): Element | null {
  const [point] = pointsOn(element);
  return point ? hitAt(point) : null;
}

/** The text node by which a report named an element with no role. Its other content may do something else. */
function nameText(element: Element): Text[] {
  const name = !roleOf(element) && lastReported(element)?.name;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (name && walker.nextNode()) {
    const text = walker.currentNode as Text;
    if (text.data.trim() && name.startsWith(tidy(text.data))) return [text];
  }
  return [];
}

export function isInViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

function within({ left, top, width, height }: DOMRect, across: number, down: number): Point {
  const along = (start: number, length: number, share: number) =>
    length <= 2 * EDGE_PX ? start + length / 2 : Math.round(start + EDGE_PX + (length - 2 * EDGE_PX) * share);
  return { x: along(left, width, across), y: along(top, height, down) };
}

function inViewport(box: DOMRect): DOMRect[] {
  const { left, top, right, bottom } = overlap(box, viewportOf(window));
  const part = new DOMRect(left, top, right - left, bottom - top);
  return hasArea(part) ? [part] : [];
}

function boxesOfText(text: Text): DOMRect[] {
  if (!/\S/.test(text.data)) return [];
  return [...rangeAround(text).getClientRects()].filter(hasArea).slice(0, MAX_BOXES);
}

function hasArea({ width, height }: DOMRect): boolean {
  return width > 0 && height > 0;
}
