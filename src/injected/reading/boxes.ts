import { type Area, overlap, viewportOf } from '../area.ts';
import { elementOf } from '../snapshot/elements.ts';
import { presentElement } from '../snapshot/identity.ts';
import { standInFor } from '../stand-in.ts';
import { contains, parentOf, rangeAround } from '../tree.ts';

/** A rectangle in CSS pixels. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Measures, for a screenshot, the part of the document in `view`, the `whole` of it, and the pixel `density`. */
export function measurePage() {
  const { pageLeft = scrollX, pageTop = scrollY, scale = 1, width = 0, height = 0 } = visualViewport ?? {};
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? document.documentElement ?? {};
  // The window's size is used because it includes the scrollbars, as a screenshot does.
  const size = scale === 1 ? { width: innerWidth, height: innerHeight } : { width, height };
  return {
    view: { x: pageLeft, y: pageTop, ...size },
    whole: { x: 0, y: 0, width: Math.max(scrollWidth, size.width), height: Math.max(scrollHeight, size.height) },
    origin: { x: scrollX, y: scrollY },
    density: devicePixelRatio,
    zoom: scale,
  };
}

/** Scrolls an element into view, unless all of it is there already, and waits until that has been painted. */
export async function revealForPicture(id: number): Promise<void> {
  const element = surfaceOf(elementOf(id));
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  // A sticky header or footer may now cover the element.
  if (isCovered(element, shownBox(element))) element.scrollIntoView({ block: 'center', behavior: 'instant' });
  if (window === top) return;
  // Ancestor frames scroll later, in their own processes, and only then is this frame painted.
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

export function boxForPicture(id: number): Box {
  return shownBox(surfaceOf(elementOf(id)));
}

/** The boxes of elements from the latest snapshot, with `null` for each that is clipped away or covered. */
export function boxesToMark(ids: number[]): (Box | null)[] {
  return ids.map((id) => {
    const found = presentElement(id);
    if (!found?.isConnected) return null;
    const element = surfaceOf(found);
    const box = shownBox(element);
    return box.width > 0 && box.height > 0 && !isCovered(element, box) ? box : null;
  });
}

/** The boxes to black out, for elements from the latest snapshot. A password input shows only dots, so is skipped. */
export function boxesToHide(ids: number[]): Box[] {
  return ids.flatMap((id) => {
    const element = presentElement(id);
    return element?.isConnected && !element.matches('input[type=password]') ? [shownBox(element)] : [];
  });
}

function surfaceOf(element: Element): Element {
  const { width, height } = element.getBoundingClientRect();
  const faint = width <= 2 || height <= 2 || !element.checkVisibility({ opacityProperty: true });
  return (faint && standInFor(element)) || element;
}

/** The part of an element that its ancestors' overflow does not clip, in its frame's viewport coordinates. */
function shownBox(element: Element): Box {
  let area: Area = outline(element);
  let { position } = getComputedStyle(element);
  for (let outer = parentOf(element); outer && outer !== document.body; outer = parentOf(outer)) {
    if (position === 'fixed' || outer === document.documentElement) break;
    const style = getComputedStyle(outer);
    if (position === 'absolute' && style.position === 'static') continue;
    const clips = style.overflow !== 'visible' && !/^(inline|contents)$/.test(style.display);
    if (clips) area = overlap(area, outer.getBoundingClientRect());
    ({ position } = style);
  }
  const { left, top, right, bottom } = window === window.top ? area : overlap(area, viewportOf(window));
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** An element's bounding box, or that of its content if its own is empty. */
function outline(element: Element): DOMRect {
  const own = element.getBoundingClientRect();
  return own.width > 0 && own.height > 0 ? own : rangeAround(element).getBoundingClientRect();
}

function isCovered(element: Element, { x, y, width, height }: Box): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  return [0.5, 0.1, 0.9].every((part) => {
    const hit = root.elementFromPoint(x + width * part, y + height * part);
    if (!hit || contains(element, hit)) return false;
    // A field's own label or decoration does not count as covering it, but a much larger element does.
    const cover = hit.getBoundingClientRect();
    return !contains(hit, element) && cover.width * cover.height > width * height * 3;
  });
}
