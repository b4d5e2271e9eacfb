import { refuse } from './refusal.ts';
import type { Colour } from './text-contrast.ts';
import { pathOf } from './tree.ts';
import { visibilityOf } from './visibility.ts';

// A script cannot tell which element owns a cross-origin frame, so the worker asks Chrome and records it here.

const frameIds = new WeakMap<Element, string>();
const owners = new Map<string, WeakRef<HTMLElement>>();

export function noteFrame(owner: HTMLElement, frameId: string): void {
  frameIds.set(owner, frameId);
  owners.set(frameId, new WeakRef(owner));
}

export function frameIdOf(owner: Element): string | undefined {
  return frameIds.get(owner);
}

export function ownerOf(frameId: string): HTMLElement {
  return owners.get(frameId)?.deref() ?? refuse('STALE_REF', 'the frame has gone', 'observe the page again');
}

/** Where a frame's viewport lies in its parent's: a point (x, y) in it is at (left + x * scaleX, top + y * scaleY). */
export function placeFrame(frameId: string) {
  const owner = ownerOf(frameId);
  const { left, top, width, height } = owner.getBoundingClientRect();
  const inset = insetOf(owner);
  const [scaleX, scaleY] = [width / owner.offsetWidth || 1, height / owner.offsetHeight || 1];
  return { left: left + inset.x * scaleX, top: top + inset.y * scaleY, scaleX, scaleY };
}

/** Maps a point in a child frame's viewport to this document's, however the frame is scaled, rotated or mirrored. */
export function frameMatrix(owner: HTMLElement): DOMMatrix {
  let linear = new DOMMatrix();
  for (const outer of pathOf(owner)) {
    const { transform, rotate, scale } = getComputedStyle(outer);
    const turned = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : '';
    const scaled = scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`;
    const { a, b, c, d } = new DOMMatrix(`${turned} ${scaled} ${transform === 'none' ? '' : transform}`.trim());
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const { offsetWidth, offsetHeight } = owner;
  const { left, top, width, height } = owner.getBoundingClientRect();
  const inset = insetOf(owner);
  // Any scaling that the transforms do not explain is CSS zoom. A transform keeps a box centred in its bounding box.
  const zoom = width / (Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight) || 1;
  return new DOMMatrix()
    .translate(left + width / 2, top + height / 2)
    .multiply(linear.scale(zoom))
    .translate(inset.x - offsetWidth / 2, inset.y - offsetHeight / 2);
}

export function colourBehindFrame(frameId: string): Colour | undefined {
  const owner = visibilityOf(ownerOf(frameId));
  return owner.pass.contrast.behindFrame(owner);
}

/** How far the border and padding of a frame's element move its viewport from the element's corner. */
function insetOf(owner: Element) {
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return { x: owner.clientLeft + Number.parseFloat(paddingLeft), y: owner.clientTop + Number.parseFloat(paddingTop) };
}
