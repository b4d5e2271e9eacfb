import { type Fault, faultOf } from '../../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import type { Step } from '../../../../core/page/step.ts';
import { count } from '../../../../core/text.ts';
import { alreadyGone } from '../../../../core/within.ts';
import { headOf } from '../head.ts';
import type { Recheck } from '../input/echo.ts';
import { Unsent } from '../input/hand.ts';
import { isInput } from '../input/index.ts';
import type { Job } from '../job.ts';
import { notePasswords } from '../note-passwords.ts';
import { report } from '../report.ts';
import { arrivalNotes, UNSETTLED } from '../settle/arrival.ts';
import { type Settling, settle } from '../settle/settle.ts';
import { Watch } from '../settle/watch.ts';
import { setChoosers } from '../steps/choosers.ts';
import { runStep } from '../steps/run-step.ts';

const ENTERS_A_VALUE = new Set<Step['do'] | undefined>(['fill', 'type', 'select', 'check', 'uncheck']);
const NEEDS_A_FRAME = new Set<Step['do']>(['scroll', 'hover', 'drag', 'emulate']);
const CHOOSER_NOTE = 'chooser -- a file chooser was kept from opening; use the step upload on the same target';

interface Run {
  ran: number;
  settled: boolean;
  /** Why the steps stopped short. */
  why?: string;
  fault?: Fault;
}

interface Attempt {
  fault?: Fault;
  recheck?: Recheck;
  cutShort?: boolean;
}

/** Runs the steps, and reports what they changed even if one fails. */
export async function act(job: Job, { steps, query }: PageArguments['act']): Promise<PageOutcome> {
  const { frames, targetId } = job.page.tab;
  const watch = new Watch(job);
  const first = await job.page.mainFrame().catch(alreadyGone);
  // The person or the browser may have filled in what these steps will send.
  void notePasswords(job.browser, job.page);
  const replaced = () => frames.get(targetId) !== first;
  const { ran, settled, why, fault } = await runSteps(watch, steps, replaced).finally(() => {
    setChoosers(job, 'open');
    watch.end();
  });
  const notes = [
    ...(replaced() ? arrivalNotes(watch) : []),
    ...(watch.chooserOpened ? [CHOOSER_NOTE] : []),
    ...(why ? [`ran ${ran} of ${count(steps.length, 'step')} -- ${why}`] : []),
    ...(settled ? [] : [UNSETTLED]),
  ];
  // The query is for where the steps lead. If they stopped short, the caller needs to see where.
  const wanted = { mode: 'changes', query: why ? undefined : query?.trim() } as const;
  try {
    if (fault?.code !== 'TAB_UNRESPONSIVE') return { ...(await report(job, wanted, notes)), fault };
  } catch (error) {
    job.signal.throwIfAborted();
    return { fault: fault ?? faultOf(error), head: [...(await headOf(job)), ...notes] };
  }
  return { fault, head: [...(await headOf(job)), ...notes] };
}

async function runSteps(watch: Watch, steps: Step[], replaced: () => boolean): Promise<Run> {
  const { job } = watch;
  const { tab } = job.page;
  let settled = true;
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    // A wait is part of the step before it: what that one began is still to be waited for.
    if (step.do !== 'wait' || index === 0) await watch.mark(worldAskedFirst(job, step));
    job.signal.throwIfAborted();
    let { fault, recheck, cutShort } = await attempt(watch, step, next);
    if (fault) {
      if (fault.code !== 'TAB_UNRESPONSIVE' && !tab.navigating)
        settled = await settle(watch, { pace: 'usual', patient: false });
      return { ran: index, settled, why: `step ${index + 1} (${step.do}) failed`, fault };
    }
    if (next?.do !== 'wait') settled = await settle(watch, settlingFor(step, next));
    fault = job.lane.approvals.pending;
    if (fault) return { ran: index, settled, why: `step ${index + 1} (${step.do}) was held`, fault };
    if (next?.do !== 'wait' && settlingFor(step, next).patient && !tab.dialog && !tab.navigating) {
      fault = await recheck?.().catch(() => undefined);
      if (fault) return { ran: index, settled, why: `step ${index + 1} (${step.do}) failed`, fault };
    }
    if (cutShort) return { ran: index, settled, why: tab.dialog ? 'a dialog opened' : 'the tab closed' };
    const why = next && reasonToStop(watch, step, next, replaced());
    if (!why) continue;
    return { ran: index + 1, settled: await finish(watch, step, next, settled), why };
  }
  return { ran: steps.length, settled };
}

/** Runs one step. A dialog that it opens, or its tab's closing, is no failure, though the step may be left undone. */
async function attempt(watch: Watch, step: Step, next?: Step): Promise<Attempt> {
  const { job } = watch;
  const { tab } = job.page;
  const [dialogBefore, chooserBefore] = [tab.dialog, watch.chooserOpened];
  job.lane.approvals.nextStep(step.do);
  const [result] = await Promise.allSettled([runStep(watch, step)]);
  job.signal.throwIfAborted();
  // Input answers for the choosers that it opens at once. One can also follow a timer or a fetch.
  if (step.do !== 'wait') watch.chooserOpened = chooserBefore;
  setChoosers(job, 'cancel');
  if (result.status === 'fulfilled') return { recheck: result.value };

  const fault = faultOf(result.reason);
  const opened = fault.code === 'DIALOG_OPEN' && !dialogBefore && !job.page.stoppedBy;
  if (!opened && !tab.session.ended) return { fault };
  if (step.do === 'wait' || step.do === 'download') return { cutShort: next?.do !== 'dialog' };
  // A hover sends nothing but the move by which other steps get ready.
  return { cutShort: result.reason instanceof Unsent && step.do !== 'hover' };
}

/** Input for a ref is never sent before its document has been asked about it. */
function worldAskedFirst({ page }: Job, { do: verb, ref }: Step): number | undefined {
  return ref !== undefined && isInput(verb) ? page.refs.addressOf(ref)?.world : undefined;
}

/** The last step that ran gets a full settling, if it had only the short one. */
function finish(watch: Watch, step: Step, next: Step, settled: boolean): Promise<boolean> | boolean {
  return settled && !settlingFor(step, next).patient ? settle(watch, settlingFor(step)) : settled;
}

function reasonToStop({ job, arrivals, popups }: Watch, step: Step, next: Step, replaced: boolean): string | undefined {
  const { tab } = job.page;
  if (tab.session.ended) return 'the tab closed';
  if (next.do === 'dialog' || next.do === 'wait') return undefined;
  if (tab.dialog) return 'a dialog opened';
  if (tab.navigating) return 'a new page is on its way';
  // Whoever waits after a step has foreseen where it leads, but cannot know the refs there.
  if (step.do === 'wait') return replaced && (next.ref ?? next.to) ? 'a new page loaded' : undefined;
  if (arrivals.length > 0) return 'a new page loaded';
  return popups.some(({ session }) => !session.ended) && step.do !== 'download' ? 'a new tab opened' : undefined;
}

/** Between steps, only as much as the next one needs. */
function settlingFor(step: Step, next?: Step): Settling {
  const pace = NEEDS_A_FRAME.has(step.do) ? 'drawn' : next && ENTERS_A_VALUE.has(step.do) ? 'brief' : 'usual';
  const inForm = ENTERS_A_VALUE.has(step.do) && ENTERS_A_VALUE.has(next?.do);
  // A ref names what was there already. Anything else may be aimed at what this step brings.
  const patient = step.do !== 'wait' && step.do !== 'download' && !inForm && next?.ref === undefined;
  return { pace, patient, typed: step.do === 'fill' || step.do === 'type' };
}
