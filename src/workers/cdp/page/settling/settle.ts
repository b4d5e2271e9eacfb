import { awakeNow } from '../../../../core/awake.ts';
import type { Calm, Pace } from '../../../../core/page/settling.ts';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { StepEffects } from './step-effects.ts';

/** A document gets this long to settle, and a chain of redirects twice that. */
const CAP_MS = 5000;
/** A site gets this long to answer a navigation that a step or the page began. */
const ANSWER_MS = 15_000;
const FRAME_MS = 2000;
/** The page set a timer, whose delay cannot be known. It gets longer the more it looks as if the result is to come. */
const TIMER_MS = { busy: 1500, unanswered: 500, answered: 40 };
const MAX_TIMER_WAITS = 3;

export interface Settling {
  pace: Pace;
  /** Whether to wait for what the page has put off with a timer. */
  patient: boolean;
  /** Pages answer typing only after a pause, whatever they do at once. */
  typed?: boolean;
}

/** Waits until what the step set going is over, or the page is stopped. False if the cap cut that short. */
export async function settle(effects: StepEffects, { pace, patient, typed = false }: Settling): Promise<boolean> {
  const { tab } = effects.scope.page;
  if (pace === 'brief' && !patient && nothingStirs(effects)) return true;
  const start = awakeNow();
  const timers = new TimerPatience(typed);
  while (!effects.stopped) {
    effects.scope.signal.throwIfAborted();
    const { progress, arrivals } = effects;
    const [first = start, last = start] = [arrivals[0], arrivals.at(-1)];
    const deadline = tab.navigating ? start + ANSWER_MS : Math.max(start, Math.min(first + CAP_MS, last)) + CAP_MS;
    if (awakeNow() >= deadline) return false;
    if (tab.navigating) {
      await effects.until(deadline, () => !tab.navigating);
      continue;
    }

    // Chrome holds back whatever is sent to a page while its successor is on the way.
    const seen = await effects.until(deadline, () => tab.navigating, askDocuments(effects, pace, deadline));
    effects.prompting = false;
    if (!seen?.calm || tab.navigating) continue;
    effects.expectDownloads(seen.downloads);
    if (effects.busyUntil > awakeNow()) await outstanding(effects, deadline);
    else if (effects.progress === progress) {
      const ms = patient ? Math.min(timers.left(seen, effects), deadline - awakeNow() - 250) : 0;
      if (ms <= 0) return true;
      await effects.change(ms);
    }
  }
  return true;
}

/** A step's own check has said all that a brief settling would ask. */
function nothingStirs({ scope: { page }, busyUntil }: StepEffects): boolean {
  const { navigating, frames } = page.tab;
  return frames.all().length === 1 && !!page.injectedScripts()[0]?.still && !navigating && busyUntil <= awakeNow();
}

async function outstanding(effects: StepEffects, deadline: number): Promise<void> {
  const { tab } = effects.scope.page;
  const over = () => effects.stopped || tab.navigating || awakeNow() >= Math.min(deadline, effects.busyUntil);
  while (!over()) {
    const { progress } = effects;
    await effects.until(Math.min(deadline, effects.busyUntil), () => effects.progress !== progress || tab.navigating);
  }
}

/** All the documents' answers as one. There is none if the main one was replaced meanwhile. */
async function askDocuments(effects: StepEffects, pace: Pace, deadline: number): Promise<Calm | undefined> {
  const ms = deadline - awakeNow();
  const injectedScripts = effects.injectedScripts();
  // A message from one frame to another takes a moment to show.
  const mainPace = injectedScripts.length > 1 && pace === 'usual' ? 'drawn' : pace;
  const [main, ...frames] = await Promise.all(
    injectedScripts.map((injected, index) => {
      const answer = injected.then((ready) => ready.call('awaitCalm', index ? pace : mainPace, index ? FRAME_MS : ms));
      return (index ? withTimeout(FRAME_MS, answer) : answer).catch(alreadyGone);
    }),
  );
  if (!main)
    return void (await effects.scope.page
      .onCurrentDocument(async (frame) => (await effects.scope.page.injected(frame)).call('awaitChange', 0))
      .catch(alreadyGone));
  const all = [main, ...frames.flatMap((frame) => frame ?? [])];
  return {
    calm: main.calm,
    changed: all.some(({ changed }) => changed),
    busy: all.some(({ busy }) => busy),
    timers: all.reduce((sum, { timers }) => sum + timers, 0),
    downloads: all.reduce((sum, { downloads }) => sum + downloads, 0),
  };
}

/** Decides how much longer to wait for a page's timers. */
class TimerPatience {
  #typed: boolean;
  #timers = 0;
  #waits = 0;
  #documents = 0;
  #since?: number;

  constructor(typed: boolean) {
    this.#typed = typed;
  }

  left({ timers, changed, busy }: Calm, { arrivals, popups, downloads }: StepEffects): number {
    if (arrivals.length !== this.#documents) {
      [this.#documents, this.#timers, this.#waits, this.#since, this.#typed] = [
        arrivals.length,
        0,
        0,
        undefined,
        false,
      ];
    }
    if (timers <= 0 || popups.length + downloads.length > 0) return 0;
    const now = awakeNow();
    const [fresh, typed] = [timers > this.#timers, this.#typed];
    [this.#timers, this.#typed] = [timers, false];
    this.#since ??= now;
    if (busy) return this.#since + TIMER_MS.busy - now;
    if (!changed || typed) return this.#since + TIMER_MS.unanswered - now;
    return fresh && ++this.#waits <= MAX_TIMER_WAITS ? TIMER_MS.answered : 0;
  }
}
