import { confirmationPending } from '../../../core/guards/confirmation.ts';
import { moveOf } from '../../../core/page/address.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import type { CallScope } from '../page/call-scope.ts';
import { withoutResending } from '../page/without-resending.ts';
import { submitRequest } from '../services/policy/confirmation-requests.ts';

/** Runs a page tool under its call's policy, and adds to its outcome what the guards kept from happening. */
export async function withPolicy(
  scope: CallScope,
  { tool, args }: PageCall,
  work: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const { lane, page, policy } = scope;
  const { approvals, refusals } = lane;
  const moves = tool === 'navigate' && 'url' in args && moveOf(String(args.url));
  const run = moves && policy.resending ? () => withoutResending(scope, work) : work;
  if (!policy.guarded && !approvals.confirm.length) return run();
  refusals.ofPage.delete(page.tab);
  await lane.requireConfirmation(policy.confirm);
  approvals.beginCall(tool);
  const runIfAllowed = async () => {
    if (tool === 'pageTools' && 'name' in args && args.name !== undefined) {
      const fields = [
        { name: "The page's tool", value: args.name },
        { name: 'Its input', value: JSON.stringify(args.input ?? {}) },
      ];
      const confirmation = submitRequest({ url: (await page.tab.mainFrame()).url, method: '', fields });
      if (!approvals.allows(confirmation)) return { head: [] };
    }
    return run();
  };
  const outcome: PageOutcome = await runIfAllowed().catch((error) => {
    approvals.endCall();
    throw error;
  });
  const { asked, lines } = approvals.endCall();
  const refused = tool === 'act' || tool === 'navigate' ? refusals.ofPage.get(page.tab) : undefined;
  const fault = asked ? confirmationPending(asked) : (refused ?? outcome.fault);
  const told = [...lines, ...refusals.take()].filter((line) => !refused || !line.endsWith(refused.what));
  if (outcome.json !== undefined) return { ...outcome, notices: [...(outcome.notices ?? []), ...told] };
  return { ...outcome, fault, asked, head: [...outcome.head, ...told] };
}
