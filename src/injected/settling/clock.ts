// A document numbers its timers, and its animation frames, in one series for all worlds. So the gap between two of
// ours is how many the page asked for in between, and nothing in the page has to be patched to learn that.

const own = { timers: 0, frames: 0 };
const [setTimer, askFrame] = [window.setTimeout.bind(window), window.requestAnimationFrame.bind(window)];

// These globals are the isolated world's alone. Counting here keeps the agent's own waits out of the page's figures.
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

/** A frame that is out of sight is not drawn at all. */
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

/** After the tasks that are queued now. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** After the next frame, and the observers that it sets off. */
export async function nextFrame(): Promise<void> {
  // Where scripts are forbidden, as in a sandboxed frame, the callback never runs but the timeout does.
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    after(UNDRAWN_MS).then(resolve);
  });
  await nextTask();
}

export function after(ms: number): Promise<unknown> {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(ms)));
  return new Promise((resolve) => signal.addEventListener('abort', resolve));
}

export function afterFrame(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => resolve()));
}

/** Lets the timers run that the page set for "right after this event". */
export function afterTask(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve);
    // Where scripts are forbidden, as in a sandboxed frame, only this runs.
    after(NO_TIMERS_MS).then(() => resolve());
  });
}
