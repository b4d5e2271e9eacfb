import type { Fault } from '../../core/fault.ts';
import { INLINE_SIDE } from '../../core/page/picture-size.ts';
import type { Point } from '../../core/viewer/screen.ts';
import { frameIdOf, frameMatrix, ownerOf } from '../frames.ts';
import { imageOf } from '../image-map.ts';
import { refuse } from '../refusal.ts';
import { isAnimatingIn, isTransient } from '../settling/animations.ts';
import { elementOf, pin } from '../snapshot/elements.ts';
import { CONTROLS, roleOf } from '../snapshot/roles.ts';
import { isDisabled } from '../snapshot/states.ts';
import { closest, contains } from '../tree.ts';
import { isVisible, visibilityOf } from '../visibility.ts';
import { controlWithin, hitAt, isInNestedClickable, reaches, surfacesOf } from './hit.ts';
import { labelOf, labelOfCover, layerOf } from './label.ts';
import { boxesOf, isInViewport, pointsOn } from './points-on.ts';

/** Why input cannot be sent to an element now. `passing` means that it may clear by itself, so a retry could work. */
export interface Obstacle {
  fault: Fault;
  passing?: boolean;
}

/** The points at which input would hit the element, best first. In the main frame they are CDP input coordinates. */
export type Aim = { points: Point[]; arriving: boolean; inner?: boolean } | Obstacle;

interface AimOptions {
  /** A point that the caller chose, which is used without a hit test. */
  at?: Point;
  align?: ScrollLogicalPosition;
  evenDisabled?: boolean;
}

export function aimAt(id: number, { at, align, evenDisabled }: AimOptions): Aim {
  const element = elementOf(id);
  const control = closest(element, (outer) => CONTROLS.has(roleOf(outer)) || outer instanceof HTMLLabelElement);
  const used = (control instanceof HTMLLabelElement ? control.control : control) ?? element;
  if (!evenDisabled && isDisabled(used)) return disabled(used, 'is disabled');
  if (at) return { points: [forInput(at)], arriving: false };

  const surfaces = surfacesOf(element).filter((surface) => boxesOf(surface).length > 0);
  if (surfaces.length === 0) return notVisible(element, 'is not drawn');
  if (align) revealSurface(surfaces, align);
  const aimed = (found: Point[]) => ({ points: found.map(forInput), arriving: isAnimatingIn(element) });
  const points: Point[] = [];
  const inner = new Map<Element, Point>();
  const lastResorts: Point[] = [];
  let cover: Element | undefined;
  for (const surface of surfaces) {
    for (const point of pointsOn(surface)) {
      const hit = hitAt(point);
      if (!hit) continue;
      if (reaches(element, hit, surfaces)) (isInNestedClickable(element, hit) ? lastResorts : points).push(point);
      else if (!contains(element, hit)) cover ??= hit;
      else if (!inner.has(controlWithin(element, hit) ?? hit)) inner.set(controlWithin(element, hit) ?? hit, point);
      // In a child frame every point is collected, because an ancestor frame may cover some of them.
      if (points.length > 0 && window === top) return aimed(points);
    }
  }
  points.push(...lastResorts);
  if (points.length > 0) return aimed(points);
  // If a single control fills the element, input on that control counts as input on the element.
  if (inner.size === 1 || (inner.size > 1 && evenDisabled)) return { ...aimed([...inner.values()]), inner: true };
  if (inner.size === 0) return obstacleOver(element, cover);
  const what = `${labelOf(element)} is filled by controls of its own, such as ${[...inner.keys()].slice(0, 2).map(labelOf).join(' and ')}`;
  return { fault: { code: 'COVERED', what, next: 'act on one of those' } };
}

/** Maps a child frame's points into this document, and keeps those at which nothing covers the frame. */
export function aimThroughFrame(frameId: string, inside: Point[]): Aim {
  const owner = ownerOf(frameId);
  const matrix = frameMatrix(owner);
  const mapped = inside.map((point) => matrix.transformPoint(point));
  const hits = mapped.map((point) => hitAt(point));
  const points = mapped.filter((_, index) => hits[index] === owner).map(forInput);
  return points.length > 0 ? { points, arriving: isAnimatingIn(owner) } : obstacleOver(owner, hits.find(Boolean));
}

export function pointOutOfFrame(frameId: string, point: Point): Point {
  return forInput(frameMatrix(ownerOf(frameId)).transformPoint(point));
}

/** The centre of an element, even if another element covers it. */
export function centreOf(id: number): Point {
  const element = elementOf(id);
  const [box = element.getBoundingClientRect()] = surfacesOf(element).flatMap(boxesOf);
  const middle = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  return forInput(isInViewport(middle) ? middle : (pointsOn(element).next().value ?? middle));
}

export function revealElement(id: number): void {
  const element = elementOf(id);
  const surfaces = surfacesOf(element).filter((each) => boxesOf(each).length > 0 || each.getClientRects().length > 0);
  if (surfaces.length === 0) refuse('NOT_VISIBLE', `${labelOf(element)} is not drawn`, 'open whatever holds it first');
  revealSurface(surfaces, element.getBoundingClientRect().height > innerHeight ? 'start' : 'center');
}

export function revealIfOutOfView(id: number): void {
  const element = elementOf(id);
  if (!visibilityOf(element).inView) revealElement(id);
  else if (window !== top) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

export function viewportMiddle(): Point {
  return { x: innerWidth / 2, y: innerHeight / 2 };
}

/** Converts a point in a screenshot, which may have been scaled down, to CDP input coordinates. */
export function pointOfScreenshot({ x, y }: Point): Point {
  const scale = Math.max(1, Math.max(innerWidth, innerHeight) / INLINE_SIDE);
  const point = { x: x * scale, y: y * scale };
  if (isInViewport(fromInput(point))) return point;
  const size = `${Math.round(innerWidth / scale)} by ${Math.round(innerHeight / scale)}`;
  return refuse('BAD_ARGUMENT', `x, y: ${x}, ${y} is outside the viewport of ${size}`, 'scroll first, or use a ref');
}

/** Finds the element that input at a point would hit. If that is a frame, it also gives the point inside it. */
export function pointAt(given: Point): { id: number; at: Point; frame?: { id: string; at: Point } } {
  const at = fromInput(given);
  const hit = hitAt(at) ?? document.documentElement;
  const frameId = frameIdOf(hit);
  if (!frameId) return { id: pin(hit), at };
  const inward = frameMatrix(hit as HTMLElement).inverse();
  const { x, y } = inward.transformPoint(at);
  const onBorder = x < 0 || y < 0 || x >= hit.clientWidth || y >= hit.clientHeight;
  return { id: pin(hit), at, frame: onBorder ? undefined : { id: frameId, at: { x, y } } };
}

export function obstacleOver(element: Element, hit: Element | null | undefined): Obstacle {
  if (hit && contains(hit, element) && getComputedStyle(element).pointerEvents === 'none')
    return disabled(element, 'takes no pointer input');
  if (hit && contains(hit, element) && closest(element, (outer) => outer.hasAttribute('inert')))
    return disabled(element, 'is in a part of the page that is switched off');
  if (!hit || (contains(hit, element) && !visibilityOf(element).inView))
    return notVisible(element, 'cannot be scrolled into view');
  const layer = layerOf(hit, element);
  const what = `${labelOf(element)} is covered by ${labelOfCover(hit, layer)}`;
  const next = 'close or answer what covers it, then try again';
  return { fault: { code: 'COVERED', what, next }, passing: isTransient(layer) || isAnimatingIn(element) };
}

function revealSurface(surfaces: Element[], block: ScrollLogicalPosition): void {
  const surface = surfaces.find(isVisible) ?? surfaces[0];
  const boxed = surface?.getClientRects().length === 0 ? (surface.firstElementChild ?? surface.parentElement) : surface;
  const target = surface instanceof HTMLAreaElement ? imageOf(surface) : boxed;
  target?.scrollIntoView({ block, inline: block, behavior: 'instant' });
}

function disabled(element: Element, how: string): Obstacle {
  const next = 'do what the page needs first, such as filling its required fields';
  return { fault: { code: 'DISABLED', what: `${labelOf(element)} ${how}`, next } };
}

function notVisible(element: Element, how: string): Obstacle {
  const next = 'open or hover over whatever holds it, then observe';
  return { fault: { code: 'NOT_VISIBLE', what: `${labelOf(element)} ${how}`, next }, passing: isAnimatingIn(element) };
}

/** CDP input coordinates are relative to the visual viewport, which is offset when the page is pinch-zoomed. */
export function forInput({ x, y }: Point): Point {
  return { x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0) };
}

function fromInput({ x, y }: Point): Point {
  return { x: x + (visualViewport?.offsetLeft ?? 0), y: y + (visualViewport?.offsetTop ?? 0) };
}
