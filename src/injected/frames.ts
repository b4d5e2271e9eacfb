import type { Placement } from '../workers/cdp/page/geometry.ts';
import { refuse } from './refusal.ts';

// Which element holds which child frame. Only the worker can tell, for a frame of another origin.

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

export function placeFrame(frameId: string): Placement {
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
