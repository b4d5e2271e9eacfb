import type { Point } from '../../core/viewer/screen.ts';
import { frameIdOf, ownerOf } from '../frames.ts';
import { refuse } from '../refusal.ts';
import { elementOf } from '../snapshot/elements.ts';
import { closest, findWithin, isHtmlOrBody, parentOf, topModal } from '../tree.ts';
import { overflowsToPage } from '../visibility.ts';
import { hitAt } from './hit.ts';
import { labelOf } from './label.ts';

/** `wheel` means that only the page's wheel listener can scroll this, and `outside` that this document cannot. */
export type Scrolled = 'done' | 'wheel' | 'outside' | { frameId: string };

/** Scrolls the element itself, a large scroller inside it, or else the nearest scroller around it. */
export function scrollNear(id: number, by: Point): Scrolled {
  const element = elementOf(id);
  const frameId = frameIdOf(element);
  if (frameId) return { frameId };
  if (isHtmlOrBody(element)) return scrollPage(by);
  if (scrolls(element, by)) return move(element, by);
  const [inner] = findWithin(element, (each) => scrolls(each, by)).sort((a, b) => areaOf(b) - areaOf(a));
  if (inner && areaOf(inner) * 3 > areaOf(element)) return move(inner, by);
  const outer = closest(element, (each) => scrolls(each, by) || scrollsItself(each, by));
  if (outer) return scrolls(outer, by) ? move(outer, by) : 'wheel';
  return scrollWindow(by);
}

export function scrollFrameOwner(frameId: string, by: Point): Scrolled {
  const outer = closest(parentOf(ownerOf(frameId)), (each) => scrolls(each, by));
  return outer ? move(outer, by) : scrollWindow(by);
}

/** Scrolls what a person would call the page: an open modal, the window, or else the largest pane in view. */
export function scrollPage(by: Point): Scrolled {
  const scrollsBy = (element: Element) => scrolls(element, by);
  const modal = topModal();
  const inModal = modal && (closest(modal, scrollsBy) ?? findWithin(modal, scrollsBy)[0]);
  if (inModal) return move(inModal, by);
  if (scrollWindow(by) === 'done') return 'done';
  const shares = [0.5, 0.2, 0.8];
  const hits = shares.flatMap((x) => shares.map((y) => hitAt({ x: innerWidth * x, y: innerHeight * y })));
  const panes = hits.flatMap((hit) => closest(hit, (each) => scrollsBy(each) || !!frameIdOf(each)) ?? []);
  const [pane] = panes.sort((a, b) => areaOf(b) - areaOf(a));
  if (!pane) return 'outside';
  const frameId = frameIdOf(pane);
  return frameId ? { frameId } : move(pane, by);
}

function scrollWindow(by: Point): Scrolled {
  const root = document.scrollingElement ?? document.documentElement;
  const own = getComputedStyle(document.documentElement);
  const { overflowX, overflowY } = own.overflow === 'visible' && document.body ? getComputedStyle(document.body) : own;
  const free = (overflow: string) => overflow !== 'hidden' && overflow !== 'clip';
  return overflows(root, by, free(overflowX), free(overflowY)) ? move(root, by) : 'outside';
}

function scrolls(element: Element, by: Point): boolean {
  if (overflowsToPage(element) || !overflows(element, by, true, true)) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  return overflows(element, by, /auto|scroll/.test(overflowX), /auto|scroll/.test(overflowY));
}

/** Whether the element may handle the wheel in script, as a map or a pane with custom scrollbars does. */
function scrollsItself(element: Element, by: Point): boolean {
  if (element.localName === 'canvas') return true;
  if (overflowsToPage(element) || element.clientHeight < 50) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  return overflows(element, by, overflowX === 'hidden', overflowY === 'hidden');
}

function overflows(element: Element, { x, y }: Point, across: boolean, down: boolean): boolean {
  if (across && x !== 0 && element.scrollWidth > element.clientWidth + 1) return true;
  return down && y !== 0 && element.scrollHeight > element.clientHeight + 1;
}

function move(scroller: Element, { x, y }: Point): 'done' {
  const { scrollLeft, scrollTop } = scroller;
  scroller.scrollBy({ left: x, top: y, behavior: 'instant' });
  if (scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop) return 'done';
  const end = y === 0 ? (x > 0 ? 'right end' : 'left end') : y > 0 ? 'bottom' : 'top';
  const name = scroller === document.scrollingElement ? 'the page' : labelOf(scroller);
  refuse('NO_EFFECT', `${name} is already at its ${end}`, 'scroll the other way, or name another pane');
}

function areaOf({ clientWidth, clientHeight }: Element): number {
  return clientWidth * clientHeight;
}
