import { DisposableStack } from '../../../core/emitter.ts';
import { type Fault, fault, faultOf, PillionError } from '../../../core/fault.ts';
import { lockRefusal } from '../../../core/guards/call-policy.ts';
import { confirmationPending, describeRequest } from '../../../core/guards/confirmation.ts';
import { addressOf } from '../../../core/page/address.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import type { CallTraits } from '../../../core/tools/call-traits.ts';
import type { CallScope } from '../page/call-scope.ts';
import { checkCarriedTo, noteRead, originOfFrame } from '../page/carry.ts';
import { withoutResending } from '../page/without-resending.ts';
import { submitRequest } from '../services/policy/confirmation-requests.ts';

const PAGE_TOOL = 'A page’s own tool can do whatever the page can.';

/** Runs a page tool under its call's policy, and adds to its outcome what the guards kept from happening. */
export async function withPolicy(
  scope: CallScope,
  { traits }: PageCall,
  work: () => Promise<PageOutcome>,
): Promise<PageOutcome> {
  const { lane, page, policy } = scope;
  const { approvals, refusals } = lane;
  const { tab } = page;
  const locked = lane.locked && lockRefusal({ traits, policy });
  if (locked) throw new PillionError(locked);
  const run = traits.revisits && policy.resending ? () => withoutResending(scope, work) : work;
  if (!policy.guarded && !approvals.confirm.length) return run();
  refusals.ofPage.delete(tab);
  await lane.guarded();
  const waiting = whyItMustWait(scope, traits);
  if (waiting) return { fault: waiting, head: approvals.lines.take() };

  const before = originOfFrame(tab, tab.frames.main);
  const subscriptions = new DisposableStack();
  subscriptions.defer(
    approvals.beginCall(traits, tab.id),
    approvals.on('asked', () => interruptFor(scope, traits)),
  );
  try {
    const outcome: PageOutcome = (await checkArguments(scope, traits)) ?? (await run());
    if (approvals.needs('carry')) noteRead(scope, outcome, before, !!traits.spansOrigins);
    return withGuardsLines(scope, traits, outcome);
  } finally {
    subscriptions.dispose();
  }
}

/**
 * While a request is held, nothing runs that could send another or give that one up, so repeating a step does no harm.
 * Chrome answers nothing about a page whose successor is held.
 */
function whyItMustWait({ lane, page }: CallScope, traits: CallTraits): Fault | undefined {
  const { held } = lane.approvals;
  const waits = traits.causesRequests ? !traits.answersDialog : page.tab.navigating && !traits.spansOrigins;
  if (!held || !waits) return undefined;
  const { code, what, next } = confirmationPending(held);
  return fault(code, `this call did nothing: ${what}`, next);
}

/** Steps and navigations stop by themselves. Any other call might wait for the page, which waits for the person. */
function interruptFor({ lane: { approvals }, page: { tab } }: CallScope, traits: CallTraits): void {
  if (approvals.held && !traits.loadsPages && (traits.invokes || tab.navigating))
    tab.interrupt(new PillionError(confirmationPending(approvals.held)));
}

/** Gives an outcome if the call's arguments need a yes that they do not have. */
async function checkArguments(scope: CallScope, { opens, invokes }: CallTraits): Promise<PageOutcome | undefined> {
  const { lane, page } = scope;
  try {
    if (opens !== undefined) checkCarriedTo(scope, addressOf(opens).href, opens, 'Put in an address');
    if (!invokes) return undefined;
    const { url } = await page.tab.mainFrame();
    const fields = [
      { name: "The page's tool", value: invokes.name },
      { name: 'Its input', value: invokes.input },
    ];
    checkCarriedTo(scope, url, invokes.input, 'Given to a tool of its page');
    lane.approvals.require(submitRequest({ url, method: '', fields }, PAGE_TOOL));
    return undefined;
  } catch (error) {
    if (!lane.approvals.pending) throw error;
    return { fault: faultOf(error), head: [] };
  }
}

function withGuardsLines({ lane, page }: CallScope, traits: CallTraits, outcome: PageOutcome): PageOutcome {
  const { approvals, refusals } = lane;
  const { pending, held } = approvals;
  const refused = traits.loadsPages ? refusals.ofPage.get(page.tab) : undefined;
  const waiting = held && !pending && `held -- the person has been asked whether you may ${describeRequest(held)}`;
  const lines = [...approvals.lines.take(), ...(waiting ? [waiting] : []), ...refusals.take()];
  const told = lines.filter((line) => !refused || !line.endsWith(refused.what));
  if (outcome.json !== undefined) return { ...outcome, notices: [...(outcome.notices ?? []), ...told] };
  return { ...outcome, fault: pending ?? refused ?? outcome.fault, head: [...outcome.head, ...told] };
}
