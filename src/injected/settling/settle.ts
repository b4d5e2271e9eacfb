import type { Calm, Pace } from '../../core/page/settling.ts';
import { affectsReport, isEndless, runningAnimations } from './animations.ts';
import { isBusyIndicator, looksUnfinished } from './busy.ts';
import { after, countFrameRequests, countTimers, nextFrame, nextTask } from './clock.ts';
import { Mutations } from './mutations.ts';

/** The frames to wait while the page keeps requesting more. Some pages need two to show a change, others never stop. */
const IDLE_FRAMES = 3;
/** The longest wait for `load`. Many pages start work then, but a stalled image must not delay a report. */
const LOAD_MS = 500;

let mutations: Mutations | undefined;
/** The document's state before the step. It is `undefined` in a document that was loaded after the step began. */
let before: { timers: number; animations: Set<Animation> } | undefined;
let frames = 0;
let downloads = 0;

// Downloads are counted here because a link with `download` makes no request that CDP reports.
(window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
  if ('downloadRequest' in event && event.downloadRequest !== null) downloads++;
});

/** Records the document's state before a step, and starts watching for changes. */
export function startWatching(): void {
  mutations ??= new Mutations();
  mutations.reset();
  before = { timers: countTimers(), animations: new Set(runningAnimations(mutations.roots)) };
  frames = countFrameRequests();
  downloads = 0;
}

export function stopWatching(): void {
  mutations?.stop();
  mutations = undefined;
}

/** Waits, for at most `ms`, until the document is ready and has stopped changing and moving. */
export async function awaitCalm(pace: Pace, ms: number): Promise<Calm> {
  const deadline = performance.now() + ms;
  await ready(deadline);
  mutations ??= new Mutations();
  const observed = mutations;
  const asksForFrames = () => {
    const last = frames;
    frames = countFrameRequests();
    return frames > last && (pace !== 'brief' || observed.reshaped);
  };

  // A change of text alone has no effects that need a rendered frame, so that wait is skipped where the pace allows.
  const needsFrame = pace === 'usual' ? observed.reshaped || !observed.content : observed.reshaped && observed.content;
  let draw = asksForFrames() || pace === 'drawn' || !before || needsFrame;
  let calm = false;
  for (let idle = 0; !calm && performance.now() < deadline; draw = true) {
    const { count } = observed;
    if (draw) await nextFrame();
    else if (pace !== 'brief') await nextTask();
    if (observed.count !== count || hasBegun(observed, affectsReport)) idle = 0;
    else calm = !asksForFrames() || ++idle === IDLE_FRAMES;
  }

  const timers = countTimers() - (before?.timers ?? 0);
  return { calm, timers, downloads, changed: observed.content || !before, busy: timers > 0 && isBusy(observed) };
}

/** Whether the step has changed no node, and started no animation or download. */
export function isStill(): boolean {
  if (!mutations || !before) return false;
  return !(mutations.content || mutations.reshaped || downloads > 0 || hasBegun(mutations, affectsReport));
}

/** Waits for the next change, for at most `ms`. */
export async function awaitChange(ms: number): Promise<void> {
  mutations ??= new Mutations();
  const observed = mutations;
  await new Promise<unknown>((resolve) => {
    observed.onChange = () => resolve(undefined);
    after(ms).then(resolve);
  });
}

function isBusy(observed: Mutations): boolean {
  if (!before && looksUnfinished()) return true;
  return [...observed.touched].some(isBusyIndicator) || (!!before && hasBegun(observed, isEndless));
}

/** Whether an animation of this kind is running that was not running before the step. */
function hasBegun({ roots }: Mutations, isOfKind: (animation: Animation) => boolean): boolean {
  return runningAnimations(roots).some((animation) => !before?.animations.has(animation) && isOfKind(animation));
}

async function ready(deadline: number): Promise<void> {
  // Only a new document is waited for. One that was already loading before the step may never finish.
  while (!before && document.readyState !== 'complete') {
    const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const until =
      document.readyState === 'loading' ? deadline : Math.min(deadline, (timing?.domInteractive ?? 0) + LOAD_MS);
    if (performance.now() >= until) return;
    await new Promise((resolve) => {
      document.addEventListener('readystatechange', resolve, { once: true });
      after(until - performance.now()).then(resolve);
    });
  }
}
