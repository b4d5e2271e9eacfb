import { useOf } from '../../../core/guards/network-policy.ts';
import type { PageOutcome } from '../../../core/page/request.ts';
import type { CallScope } from './call-scope.ts';

/** Reloads or moves through the history, but fails if that would post a form again. */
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
    // Interception starts at once, but Chrome confirms it only once the page responds, and that may be stuck.
    const enabled = session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    await Promise.race([enabled, services.browserTarget.ping()]);
    const outcome = await move();
    return held ? { fault: policy.resending, head: outcome.head.slice(0, 1) } : outcome;
  } finally {
    void session.detach();
  }
}
