import type { Calm, Pace } from '../../core/page/settling.ts';
import { affectsReport, isEndless, runningAnimations } from './animations.ts';
import { isBusyIndicator, looksUnfinished } from './busy.ts';
import { after, countFrameRequests, countTimers, nextFrame, nextTask } from './clock.ts';
import { Mutations } from './mutations.ts';

/** Some pages ask for every frame. Others ask for two in a row before they show something. */
const IDLE_FRAMES = 3;
/** Many pages start their work on `load`, but an image that never comes must not hold a report up. */
const LOAD_MS = 500;

let mutations: Mutations | undefined;
/** How things stood before the step. A document that began after it has none of this. */
let before: { timers: number; animations: Set<Animation> } | undefined;
let frames = 0;
let downloads = 0;

// A link with `download` makes no request that the protocol shows.
(window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
  if ('downloadRequest' in event && event.downloadRequest !== null) downloads++;
});

/** Notes how the document stands before a step. */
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

  // New text alone has no aftermath that a frame would bring out.
  let draw =
    asksForFrames() ||
    pace === 'drawn' ||
    !before ||
    (pace === 'usual' ? observed.reshaped || !observed.content : observed.reshaped && observed.content);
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

/** Whether the step has changed no node, and begun no animation or download. */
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

/** Whether an animation of this kind runs that did not before the step. */
function hasBegun({ roots }: Mutations, isOfKind: (animation: Animation) => boolean): boolean {
  return runningAnimations(roots).some((animation) => !before?.animations.has(animation) && isOfKind(animation));
}

async function ready(deadline: number): Promise<void> {
  // A document that was already being written before the step may never be finished.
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
