import { RECONNECT_BUDGET, restartDelay } from '../core/browser/restart-policy.ts';
import { fault } from '../core/fault.ts';
import type { BrowserEvent, BrowserNews } from './browser.ts';

/** How much of its budgets one browser has used since it was last stable. */
export interface Spent {
  restarts: number;
  reconnects: number;
}

export const NOTHING_SPENT: Spent = { restarts: 0, reconnects: 0 };

const unsteady = fault('BROWSER_LOST', 'the connection to Chrome keeps closing', 'run `pillion doctor`');

/** What a browser that has lost its connection, or gone down, is to do next. */
export function judge(trouble: BrowserNews, { restarts, reconnects }: Spent): { order: BrowserEvent; spent: Spent } {
  if (trouble.type !== 'browser.down') {
    const order: BrowserEvent =
      reconnects < RECONNECT_BUDGET ? { type: 'reconnect' } : { type: 'lost', cause: unsteady };
    return { order, spent: { restarts, reconnects: reconnects + 1 } };
  }
  const delayMs = restartDelay(trouble.cause, restarts);
  // Giving up clears the count, so that a later call tries afresh.
  if (delayMs === undefined) return { order: { type: 'stop', cause: trouble.cause }, spent: NOTHING_SPENT };
  return { order: { type: 'restart', delayMs }, spent: { restarts: restarts + 1, reconnects: 0 } };
}
