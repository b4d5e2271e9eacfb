import { refuse } from './refusal.ts';
import type { Colour } from './text-contrast.ts';
import { parentOf } from './tree.ts';
import { visibilityOf } from './visibility.ts';

// A script cannot tell which element owns a cross-origin frame, so the worker asks Chrome and records it here.

/** Where a frame's viewport lies in its parent's: a point (x, y) in it is at (left + x * scaleX, top + y * scaleY). */
export interface FramePlacement {
  left: number;
  top: number;
  scaleX: number;
  scaleY: number;
}

const frameIds = new WeakMap<Element, string>();
const owners = new Map<string, WeakRef<Element>>();

export function noteFrame(owner: Element, frameId: string): void {
  frameIds.set(owner, frameId);
  owners.set(frameId, new WeakRef(owner));
}

export function frameIdOf(owner: Element): string | undefined {
  return frameIds.get(owner);
}

export function ownerOf(frameId: string): Element {
  return owners.get(frameId)?.deref() ?? refuse('STALE_REF', 'the frame has gone', 'observe the page again');
}

export function placeFrame(frameId: string): FramePlacement {
  const owner = ownerOf(frameId) as HTMLElement;
  const { left, top, width, height } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const [scaleX, scaleY] = [width / owner.offsetWidth || 1, height / owner.offsetHeight || 1];
  return {
    left: left + (owner.clientLeft + Number.parseFloat(paddingLeft)) * scaleX,
    top: top + (owner.clientTop + Number.parseFloat(paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}

/** Maps a point in a child frame's viewport to this document's, however the frame is scaled, rotated or mirrored. */
export function frameMatrix(owner: HTMLElement): DOMMatrix {
  let linear = new DOMMatrix();
  for (let outer: Element | null = owner; outer; outer = parentOf(outer)) {
    const { transform, rotate, scale } = getComputedStyle(outer);
    const turned = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : '';
    const scaled = scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`;
    const { a, b, c, d } = new DOMMatrix(`${turned} ${scaled} ${transform === 'none' ? '' : transform}`.trim());
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = owner;
  const { left, top, width, height } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  // Any scaling that the transforms do not explain is CSS zoom. A transform keeps a box centred in its bounding box.
  const zoom = width / (Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight) || 1;
  return new DOMMatrix()
    .translate(left + width / 2, top + height / 2)
    .multiply(linear.scale(zoom))
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}

export function colourBehindFrame(frameId: string): Colour | undefined {
  const owner = visibilityOf(ownerOf(frameId));
  return owner.pass.contrast.behindFrame(owner);
}
