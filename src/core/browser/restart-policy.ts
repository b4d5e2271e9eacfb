import type { Fault } from '../fault.ts';

const RESTART_BUDGET = 3;
/** A connection that is lost more often than this is given a new Chrome. */
export const RECONNECT_BUDGET = 10;
/** A browser that has run this long has earned its budget back. */
export const STABLE_MS = 60_000;

/** How long to back off before the next start, or `undefined` to give up. */
export function restartDelay(cause: Fault, restarts: number): number | undefined {
  // A missing program or a bad setting fails the same way every time.
  const mayPass = ['BROWSER_FAILED', 'BROWSER_LOST', 'DISPLAY_FAILED'].includes(cause.code);
  return mayPass && restarts < RESTART_BUDGET ? 200 * 2 ** restarts : undefined;
}
