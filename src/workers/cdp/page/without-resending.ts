import { useOf } from '../../../core/guards/network-policy.ts';
import type { PageOutcome } from '../../../core/page/request.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { CallScope } from './call-scope.ts';

/** Reloads a page, or moves through the history, unless that would post the form which the page answered. */
export async function withoutResending(
  { browser: { connection }, page: { tab }, policy }: CallScope,
  move: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const session = await connection.attach(tab.targetId);
  let held = false;
  session.on('Fetch.requestPaused', ({ requestId, frameId, request }) => {
    const resends = frameId === tab.targetId && useOf(request.method) === 'write';
    held ||= resends;
    const answer = resends
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
      : session.send('Fetch.continueRequest', { requestId });
    answer.catch(alreadyGone);
  });
  try {
    // Chrome holds requests from here on, but answers only once the page does, and that may be stuck.
    const enabled = session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    await Promise.race([enabled, connection.root.send('Browser.getVersion')]);
    const outcome = await move();
    return held ? { fault: policy.resending, head: outcome.head.slice(0, 1) } : outcome;
  } finally {
    connection.detach(session);
  }
}
