// Timer ids, like animation frame ids, come from one counter for all of a document's worlds. The gap between two of
// Pillion's ids therefore shows how many the page requested in between, without patching anything in the page.

const own = { timers: 0, frames: 0 };
const [setTimer, askFrame] = [window.setTimeout.bind(window), window.requestAnimationFrame.bind(window)];

// Only the isolated world's globals are replaced. They count Pillion's own requests, so that those can be subtracted.
Object.assign(window, {
  setTimeout(handler: () => void, ms?: number) {
    own.timers++;
    return setTimer(handler, ms);
  },
  requestAnimationFrame(callback: FrameRequestCallback) {
    own.frames++;
    return askFrame(callback);
  },
});

/** How long to wait for an animation frame. Chrome renders none in a child frame that is off screen. */
const UNDRAWN_MS = window === top ? 250 : 50;
const NO_TIMERS_MS = 100;

/** How many timers the page has set since the document began. */
export function countTimers(): number {
  const id = window.setTimeout(() => {});
  clearTimeout(id);
  return id - own.timers;
}

export function countFrameRequests(): number {
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id - own.frames;
}

/** Resolves after the tasks that are already queued. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Resolves after the next animation frame, and after the observer callbacks that it triggers. */
export async function nextFrame(): Promise<void> {
  // In a sandboxed frame that forbids scripts, the frame callback never runs, but the timeout still does.
  await Promise.race([afterFrame(), after(UNDRAWN_MS)]);
  await nextTask();
}

export function after(ms: number): Promise<unknown> {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(ms)));
  return new Promise((resolve) => signal.addEventListener('abort', resolve));
}

export function afterFrame(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => resolve()));
}

/** Resolves after the zero-delay timers that the page has already set, such as in its event listeners. */
export async function afterTask(): Promise<void> {
  // In a sandboxed frame that forbids scripts, `setTimeout` never fires, but `after` does.
  await Promise.race([new Promise((resolve) => setTimeout(resolve)), after(NO_TIMERS_MS)]);
}
