import { codedError } from '../../../../core/fault.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed, ignoreRefused } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { CallScope } from '../call-scope.ts';

const LOOP_MS = 10_000;
const CHECK_MS = 250;
const ANSWER_MS = 1000;

/**
 * Waits for work in the page, and ends any code that keeps the page from answering for too long. The protocol's own
 * timeout would miss a loop that starts after an `await`.
 */
export async function watchLoop<Value>(scope: CallScope, session: Session, work: Promise<Value>): Promise<Value> {
  const { tab } = scope.page;
  const ended = Promise.allSettled([work]);
  const answers = (ms: number) =>
    withTimeout(ms, Promise.allSettled([session.send('Runtime.evaluate', { expression: '0' })]));
  // A page with a dialog or a pending navigation does not answer either.
  const endLoop = async (patienceMs: number) => {
    if ((await answers(patienceMs)) || tab.dialog || tab.navigating) return false;
    await withTimeout(ANSWER_MS, session.send('Runtime.terminateExecution').catch(ignoreClosed));
    return true;
  };

  try {
    while (!(await tab.interruptible(withTimeout(CHECK_MS, ended)))) {
      if (!(await tab.interruptible(endLoop(LOOP_MS)))) continue;
      // Chrome fails the work if it was the loop. If the loop was the page's own, the work can now finish.
      const finished = work.then((value) => ({ value }), ignoreRefused);
      const late = await tab.interruptible(withTimeout(ANSWER_MS, finished));
      if (late) return late.value;
      const what = `the page did not answer for ${LOOP_MS / 1000} s, so the code that was running was ended`;
      throw codedError('EVALUATE_FAILED', what, 'the page is free again; look for an endless loop');
    }
    return await work;
  } finally {
    // Cancelling a call ends a loop in the tab's own process, but not in a cross-site frame's.
    if (scope.signal.aborted && session !== tab.session) void endLoop(ANSWER_MS);
  }
}
