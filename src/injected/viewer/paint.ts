import { afterFrame } from '../settling/clock.ts';

/** Resolves once something of this document has been on the screen. Until then, Chrome may show the one before it. */
export function afterFirstPaint(): Promise<void> {
  return new Promise((resolve) =>
    new PerformanceObserver((_, observer) => resolve(observer.disconnect())).observe({ type: 'paint', buffered: true }),
  );
}

/** An animation frame's callbacks run before it is drawn, so this waits for the one after. */
export async function afterDrawing(): Promise<void> {
  await afterFrame();
  await afterFrame();
}
