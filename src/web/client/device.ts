import { MAX_SIDE } from '../../core/viewer/limits.ts';
import type { ScreenSize, Size } from '../../core/viewer/screen.ts';

/** Chrome's window can be no narrower. */
export const MIN_WINDOW = 500;
const MIN_SIDE = 200;
const MAX_SCALE = 3;
/** More pixels than these cost more in delay than they give in sharpness. */
const MAX_PIXELS = 6_000_000;

export const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
export const TOUCH = matchMedia('(pointer: coarse)').matches;

/** The query that asks the server for a screencast, on a device that VNC would not suit. */
export function deviceQuery(): string {
  if (TOUCH) return '?device=phone';
  // noVNC supports only https and loopback.
  if (!isSecureContext) return '?device=insecure';
  return innerWidth < MIN_WINDOW ? '?device=narrow' : '';
}

/** The screen to ask for, to fill a box on this device. */
export function screenFor(box: Size): ScreenSize {
  const side = (length: number) => Math.min(Math.max(Math.floor(length), MIN_SIDE), MAX_SIDE);
  const [width, height] = [side(box.width), side(box.height)];
  const most = Math.min(MAX_SCALE, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  return { width, height, scale: Math.max(1, Math.min(devicePixelRatio, Math.floor(most * 4) / 4)) };
}

/** Calls back when the element's size or the screen's density has changed and come to rest. */
export function onResize(element: HTMLElement, callback: () => void): void {
  let due: ReturnType<typeof setTimeout> | undefined;
  const soon = () => {
    clearTimeout(due);
    due = setTimeout(callback, 100);
  };
  const watchDensity = () => {
    soon();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', watchDensity, { once: true });
  };
  new ResizeObserver(soon).observe(element);
  watchDensity();
}

/** Shrinks the page while a phone's keyboard is up, which would otherwise cover it. */
export function shrinkForKeyboard(): void {
  visualViewport?.addEventListener('resize', () => {
    const { height = innerHeight, scale = 1 } = visualViewport ?? {};
    document.body.style.height = `${height * scale}px`;
    document.body.classList.toggle('typing', height * scale < innerHeight * 0.8);
    if (scale === 1) scrollTo(0, 0);
  });
}
