import { ignoreCodes } from '../../../../core/fault.ts';
import type { Calm, Pace } from '../../../../core/page/settling.ts';
import { awakeNow, withTimeout } from '../../../../core/time.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import { awaitsFirstContent, FIRST_CONTENT_MS } from './first-content.ts';
import { settleDeadline, TimerPatience } from './policy.ts';
import type { StepEffects } from './step-effects.ts';

const FRAME_MS = 2000;
/** A page that is calm but still blank is looked at again this often, even if it has not changed. */
const PAUSE_MS = 500;
/** Waiting for timers stops this long before the deadline, so that a page that is otherwise calm counts as settled. */
const LAST_CHECK_MS = 250;

export interface Settling {
  pace: Pace;
  /** Whether to wait for the timers that the page has set. */
  patient: boolean;
  /** The step typed text, which many pages react to only after a pause. */
  typed?: boolean;
  /** The step only moved the pointer, which menus answer after a delay. */
  hovered?: boolean;
}

/** Waits until what the step caused is over, held or stopped. Returns false if the deadline came first. */
export async function settle(effects: StepEffects, settling: Settling): Promise<boolean> {
  return (await settleUnlessHeld(effects, settling).catch(ignoreCodes('CONFIRMATION_PENDING'))) ?? true;
}

async function settleUnlessHeld(effects: StepEffects, settling: Settling): Promise<boolean> {
  if (settling.pace === 'brief' && !settling.patient && isKnownToBeStill(effects)) return true;
  const limit = awakeNow() + FIRST_CONTENT_MS;
  let settled = await settleOnce(effects, settling);
  if (settled) return true;
  // A page that was still at work with nothing to show is given more time, even through its pauses.
  for (let blank = false; awakeNow() < limit && !effects.stopped; blank = true) {
    if (!(await awaitsFirstContent(effects, blank))) return settled;
    if (settled) await effects.change(Math.min(PAUSE_MS, limit - awakeNow()));
    settled = await settleOnce(effects, settling, limit);
  }
  return effects.stopped;
}

async function settleOnce(effects: StepEffects, settling: Settling, limit = Number.POSITIVE_INFINITY) {
  const { pace, patient, typed = false, hovered } = settling;
  const { tab } = effects.scope.page;
  const start = awakeNow();
  let [timers, documents] = [new TimerPatience(typed, hovered), 0];
  while (!effects.stopped) {
    effects.scope.signal.throwIfAborted();
    const { progress, arrivals } = effects;
    const deadline = Math.min(limit, settleDeadline(start, arrivals, tab.navigating));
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
    if (effects.busyUntil > awakeNow()) await waitForOutstanding(effects, deadline);
    else if (effects.progress === progress) {
      if (arrivals.length !== documents) [timers, documents] = [new TimerPatience(false), arrivals.length];
      // A popup or a download is the step's result, so no timer is waited for after one.
      const waits = patient && effects.popups.length + effects.downloads.length === 0;
      const ms = waits ? Math.min(timers.left(seen, awakeNow()), deadline - awakeNow() - LAST_CHECK_MS) : 0;
      if (ms <= 0) return true;
      await effects.change(ms);
    }
  }
  return true;
}

/** The step's own check of its result has already found out all that a brief settling would ask. */
function isKnownToBeStill({ scope: { page }, busyUntil }: StepEffects): boolean {
  const { navigating, frames } = page.tab;
  return frames.all().length === 1 && !!page.injectedScripts()[0]?.still && !navigating && busyUntil <= awakeNow();
}

async function waitForOutstanding(effects: StepEffects, deadline: number): Promise<void> {
  const { tab } = effects.scope.page;
  const over = () => effects.stopped || tab.navigating || awakeNow() >= Math.min(deadline, effects.busyUntil);
  while (!over()) {
    const { progress } = effects;
    await effects.until(Math.min(deadline, effects.busyUntil), () => effects.progress !== progress || tab.navigating);
  }
}

/** Waits for each document to be calm, and joins their answers. There is none if the main one was replaced meanwhile. */
async function askDocuments(effects: StepEffects, pace: Pace, deadline: number): Promise<Calm | undefined> {
  const ms = deadline - awakeNow();
  const injectedScripts = effects.injectedScripts();
  // A message from one frame to another takes a moment to show.
  const mainPace = injectedScripts.length > 1 && pace === 'usual' ? 'drawn' : pace;
  const [main, ...frames] = await Promise.all(
    injectedScripts.map((injected, index) => {
      const answer = injected.then((ready) => ready.call('awaitCalm', index ? pace : mainPace, index ? FRAME_MS : ms));
      return (index ? withTimeout(FRAME_MS, answer) : answer).catch(ignoreInterrupted);
    }),
  );
  if (!main) {
    const { page } = effects.scope;
    // This injects the script again, in case it was only that which had gone.
    await page
      .onCurrentDocument(async (frame) => (await page.injected(frame)).call('awaitChange', 0))
      .catch(ignoreInterrupted);
    return undefined;
  }
  const all = [main, ...frames.flatMap((frame) => frame ?? [])];
  return {
    calm: main.calm,
    changed: all.some(({ changed }) => changed),
    busy: all.some(({ busy }) => busy),
    timers: all.reduce((sum, { timers }) => sum + timers, 0),
    downloads: all.reduce((sum, { downloads }) => sum + downloads, 0),
  };
}
