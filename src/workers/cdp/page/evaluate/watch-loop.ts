import { codedError } from '../../../../core/fault.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { Session } from '../../connection/session.ts';
import type { CallScope } from '../call-scope.ts';

const LOOP_MS = 10_000;
const CHECK_MS = 250;

/** Whether code may have a loop that starts after it has awaited something. A wrong yes only costs time. */
export function mayLoopLater(source: string): boolean {
  return /\b(for|while)\b/.test(source) && /\b(await|then|Promise)\b/.test(source);
}

/** Waits for the caller's code, and ends it if it keeps the page from answering for too long. The page's own goes on. */
export async function watchLoop<Value>(scope: CallScope, session: Session, work: Promise<Value>): Promise<Value> {
  const { page, started, signal } = scope;
  const ended = Promise.allSettled([work]);
  const within = (ms: number, what: Promise<unknown>) => page.tab.interruptible(withTimeout(ms, what));
  while (!(await within(CHECK_MS, ended))) {
    const answered = Promise.allSettled([session.send('Runtime.evaluate', { expression: '0' })]);
    if (await within(LOOP_MS, Promise.race([answered, ended]))) continue;
    const stopped = await started.stopCode(LOOP_MS);
    signal.throwIfAborted();
    if (!stopped) continue;
    const what = `the page did not answer for ${LOOP_MS / 1000} s because of this expression, so it was ended`;
    throw codedError('EVALUATE_FAILED', what, 'the page is free again; look for an endless loop');
  }
  return work;
}
