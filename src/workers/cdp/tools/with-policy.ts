import { PillionError } from '../../../core/fault.ts';
import { lockRefusal } from '../../../core/guards/call-policy.ts';
import { confirmationPending } from '../../../core/guards/confirmation.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import type { CallScope } from '../page/call-scope.ts';
import { withoutResending } from '../page/without-resending.ts';
import { submitRequest } from '../services/policy/confirmation-requests.ts';

/** Runs a page tool under its call's policy, and adds to its outcome what the guards kept from happening. */
export async function withPolicy(
  scope: CallScope,
  { traits }: PageCall,
  work: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const { lane, page, policy } = scope;
  const { approvals, refusals } = lane;
  const locked = lane.locked && lockRefusal({ traits, policy });
  if (locked) throw new PillionError(locked);
  const run = traits.revisits && policy.resending ? () => withoutResending(scope, work) : work;
  if (!policy.guarded && !approvals.confirm.length) return run();
  refusals.ofPage.delete(page.tab);
  await lane.enforced;
  approvals.beginCall(traits);
  const runIfAllowed = async () => {
    if (traits.invokes) {
      const fields = [
        { name: "The page's tool", value: traits.invokes.name },
        { name: 'Its input', value: traits.invokes.input },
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
  const refused = traits.loadsPages ? refusals.ofPage.get(page.tab) : undefined;
  const fault = asked ? confirmationPending(asked) : (refused ?? outcome.fault);
  const told = [...lines, ...refusals.take()].filter((line) => !refused || !line.endsWith(refused.what));
  if (outcome.json !== undefined) return { ...outcome, notices: [...(outcome.notices ?? []), ...told] };
  return { ...outcome, fault, asked, head: [...outcome.head, ...told] };
}
