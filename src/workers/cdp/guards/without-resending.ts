import { useOf } from '../../../core/guards/fence.ts';
import type { PageOutcome } from '../../../core/page/request.ts';
import type { Job } from '../page/job.ts';
import type { Inspector } from './checkpoint.ts';

/** Reloads a page, or moves through the history, unless that would post the form which the page answered. */
export async function withoutResending(
  { browser, page, terms }: Job,
  move: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  let held = false;
  const inspector: Inspector = {
    patterns: [{ resourceType: 'Document' }],
    concerns: ({ frameId, resourceType, request }) =>
      frameId === page.tab.targetId && resourceType === 'Document' && useOf(request.method) === 'write',
    judge() {
      held = true;
      return 'Aborted';
    },
  };
  await browser.checkpoint.post(inspector);
  const outcome = await move().finally(() => browser.checkpoint.dismiss(inspector));
  return held ? { fault: terms.resending, head: outcome.head.slice(0, 1) } : outcome;
}
