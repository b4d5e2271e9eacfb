import { confirmationPending } from '../../../core/guards/deed.ts';
import { moveOf } from '../../../core/page/address.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import type { Job } from '../page/job.ts';
import { submitDeed } from './deeds.ts';
import { withoutResending } from './without-resending.ts';

/** Runs a page tool under its terms, and adds to its outcome what the guards kept from happening. */
export async function oversee(
  job: Job,
  { tool, args }: PageCall,
  work: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const { lane, page, terms } = job;
  const { approvals, refusals } = lane;
  const moves = tool === 'navigate' && 'url' in args && moveOf(String(args.url));
  const run = moves && terms.resending ? () => withoutResending(job, work) : work;
  if (!terms.guarded && !approvals.watching) return run();
  refusals.ofPage.delete(page.tab);
  await approvals.begin(tool, terms.confirm);
  const vetted = async () => {
    if (tool === 'pageTools' && 'name' in args && args.name !== undefined) {
      const fields = [
        { name: "The page's tool", value: args.name },
        { name: 'Its input', value: JSON.stringify(args.input ?? {}) },
      ];
      const deed = submitDeed({ url: (await page.mainFrame()).url, method: '', fields });
      if (!approvals.admits(deed)) return { head: [] };
    }
    return run();
  };
  const outcome: PageOutcome = await vetted().catch((error) => {
    approvals.finish();
    throw error;
  });
  const { asked, lines } = approvals.finish();
  const refused = tool === 'act' || tool === 'navigate' ? refusals.ofPage.get(page.tab) : undefined;
  const fault = asked ? confirmationPending(asked) : (refused ?? outcome.fault);
  const told = [...lines, ...refusals.take()].filter((line) => !refused || !line.endsWith(refused.what));
  if (outcome.json !== undefined) return { ...outcome, notices: [...(outcome.notices ?? []), ...told] };
  return { ...outcome, fault, asked, head: [...outcome.head, ...told] };
}
