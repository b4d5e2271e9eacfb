import { useOf } from '../../../core/guards/network-policy.ts';
import type { PageOutcome } from '../../../core/page/request.ts';
import type { CallScope } from './call-scope.ts';

/** Reloads a page, or moves through the history, unless that would post the form which the page answered. */
export async function withoutResending(
  { services, page: { tab }, policy }: CallScope,
  move: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const session = await tab.openSession();
  let held = false;
  session.on('Fetch.requestPaused', ({ requestId, frameId, request }) => {
    const resends = frameId === tab.targetId && useOf(request.method) === 'write';
    held ||= resends;
    if (resends) session.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    else session.post('Fetch.continueRequest', { requestId });
  });
  try {
    // Chrome holds requests from here on, but answers only once the page does, and that may be stuck.
    const enabled = session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    await Promise.race([enabled, services.browserTarget.ping()]);
    const outcome = await move();
    return held ? { fault: policy.resending, head: outcome.head.slice(0, 1) } : outcome;
  } finally {
    void session.detach();
  }
}
