import { type Fault, fault } from '../core/fault.ts';
import type { BrowserEvent, BrowserNotice } from './browser.ts';

const RESTART_BUDGET = 3;
/** A connection that is lost more often than this is given a new Chrome. */
const RECONNECT_BUDGET = 10;
/** A browser that has run this long gets its full budgets again. */
export const STABLE_MS = 60_000;

/** How much of its budgets one browser has used since it was last stable. */
export interface Spent {
  restarts: number;
  reconnects: number;
}

type Recovery = { command: BrowserEvent; spent: Spent };

export const NOTHING_SPENT: Spent = { restarts: 0, reconnects: 0 };

const unsteady = fault('BROWSER_LOST', 'the connection to Chrome keeps closing', 'run `pillion doctor`');

/** Decides whether a browser that has lost its connection or gone down reconnects, restarts or stops. */
export function decideRecovery(failure: BrowserNotice, { restarts, reconnects }: Spent): Recovery {
  if (failure.type !== 'browser.down') {
    const command: BrowserEvent =
      reconnects < RECONNECT_BUDGET ? { type: 'reconnect' } : { type: 'lost', cause: unsteady };
    return { command, spent: { restarts, reconnects: reconnects + 1 } };
  }
  const delayMs = restartDelay(failure.cause, restarts);
  // Giving up clears the count, so that a later call tries afresh.
  if (delayMs === undefined) return { command: { type: 'stop', cause: failure.cause }, spent: NOTHING_SPENT };
  return { command: { type: 'restart', delayMs }, spent: { restarts: restarts + 1, reconnects: 0 } };
}

/** How long to back off before the next start, or `undefined` to give up. */
function restartDelay(cause: Fault, restarts: number): number | undefined {
  // A missing program or a bad setting fails the same way every time.
  const mayPass = ['BROWSER_FAILED', 'BROWSER_LOST', 'DISPLAY_FAILED'].includes(cause.code);
  return mayPass && restarts < RESTART_BUDGET ? 200 * 2 ** restarts : undefined;
}
