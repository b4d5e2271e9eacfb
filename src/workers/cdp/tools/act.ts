import { type Fault, faultOf } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import type { Step } from '../../../core/steps/definitions.ts';
import { count } from '../../../core/text.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { CallScope } from '../page/call-scope.ts';
import type { Recheck } from '../page/input/echo.ts';
import { isInput } from '../page/input/index.ts';
import { Unsent } from '../page/input/step-input.ts';
import { notePasswords } from '../page/note-passwords.ts';
import { headOf } from '../page/report/head.ts';
import { report } from '../page/report/report.ts';
import { arrivalNotes, UNSETTLED } from '../page/settling/arrival.ts';
import { type Settling, settle } from '../page/settling/settle.ts';
import { StepEffects } from '../page/settling/step-effects.ts';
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
export async function act(scope: CallScope, { steps, query }: PageArguments['act']): Promise<PageOutcome> {
  const { frames, targetId } = scope.page.tab;
  const effects = new StepEffects(scope);
  const first = await scope.page.mainFrame().catch(alreadyGone);
  // The person or the browser may have filled in what these steps will send.
  void notePasswords(scope.browser, scope.page);
  const replaced = () => frames.get(targetId) !== first;
  const { ran, settled, why, fault } = await runSteps(effects, steps, replaced).finally(() => {
    setChoosers(scope, 'open');
    effects.end();
  });
  const notes = [
    ...(replaced() ? arrivalNotes(effects) : []),
    ...(effects.chooserOpened ? [CHOOSER_NOTE] : []),
    ...(why ? [`ran ${ran} of ${count(steps.length, 'step')} -- ${why}`] : []),
    ...(settled ? [] : [UNSETTLED]),
  ];
  // The query is for where the steps lead. If they stopped short, the caller needs to see where.
  const wanted = { mode: 'changes', query: why ? undefined : query?.trim() } as const;
  try {
    if (fault?.code !== 'TAB_UNRESPONSIVE') return { ...(await report(scope, wanted, notes)), fault };
  } catch (error) {
    scope.signal.throwIfAborted();
    return { fault: fault ?? faultOf(error), head: [...(await headOf(scope)), ...notes] };
  }
  return { fault, head: [...(await headOf(scope)), ...notes] };
}

async function runSteps(effects: StepEffects, steps: Step[], replaced: () => boolean): Promise<Run> {
  const { scope } = effects;
  const { tab } = scope.page;
  let settled = true;
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    // A wait is part of the step before it: what that one began is still to be waited for.
    if (step.do !== 'wait' || index === 0) await effects.mark(worldAskedFirst(scope, step));
    scope.signal.throwIfAborted();
    let { fault, recheck, cutShort } = await attempt(effects, step, next);
    if (fault) {
      if (fault.code !== 'TAB_UNRESPONSIVE' && !tab.navigating)
        settled = await settle(effects, { pace: 'usual', patient: false });
      return { ran: index, settled, why: `step ${index + 1} (${step.do}) failed`, fault };
    }
    if (next?.do !== 'wait') settled = await settle(effects, settlingFor(step, next));
    fault = scope.lane.approvals.pending;
    if (fault) return { ran: index, settled, why: `step ${index + 1} (${step.do}) was held`, fault };
    if (next?.do !== 'wait' && settlingFor(step, next).patient && !tab.dialog && !tab.navigating) {
      fault = await recheck?.().catch(() => undefined);
      if (fault) return { ran: index, settled, why: `step ${index + 1} (${step.do}) failed`, fault };
    }
    if (cutShort) return { ran: index, settled, why: tab.dialog ? 'a dialog opened' : 'the tab closed' };
    const why = next && reasonToStop(effects, step, next, replaced());
    if (!why) continue;
    return { ran: index + 1, settled: await finish(effects, step, next, settled), why };
  }
  return { ran: steps.length, settled };
}

/** Runs one step. A dialog that it opens, or its tab's closing, is no failure, though the step may be left undone. */
async function attempt(effects: StepEffects, step: Step, next?: Step): Promise<Attempt> {
  const { scope } = effects;
  const { tab } = scope.page;
  const [dialogBefore, chooserBefore] = [tab.dialog, effects.chooserOpened];
  scope.lane.approvals.nextStep(step.do);
  const [result] = await Promise.allSettled([runStep(effects, step)]);
  scope.signal.throwIfAborted();
  // Input answers for the choosers that it opens at once. One can also follow a timer or a fetch.
  if (step.do !== 'wait') effects.chooserOpened = chooserBefore;
  setChoosers(scope, 'cancel');
  if (result.status === 'fulfilled') return { recheck: result.value };

  const fault = faultOf(result.reason);
  const opened = fault.code === 'DIALOG_OPEN' && !dialogBefore && !scope.page.stoppedBy;
  if (!opened && !tab.session.ended) return { fault };
  if (step.do === 'wait' || step.do === 'download') return { cutShort: next?.do !== 'dialog' };
  // A hover sends nothing but the move by which other steps get ready.
  return { cutShort: result.reason instanceof Unsent && step.do !== 'hover' };
}

/** Input for a ref is never sent before its document has been asked about it. */
function worldAskedFirst({ page }: CallScope, { do: verb, ref }: Step): number | undefined {
  return ref !== undefined && isInput(verb) ? page.refs.addressOf(ref)?.documentId : undefined;
}

/** The last step that ran gets a full settling, if it had only the short one. */
function finish(effects: StepEffects, step: Step, next: Step, settled: boolean): Promise<boolean> | boolean {
  return settled && !settlingFor(step, next).patient ? settle(effects, settlingFor(step)) : settled;
}

function reasonToStop(
  { scope, arrivals, popups }: StepEffects,
  step: Step,
  next: Step,
  replaced: boolean,
): string | undefined {
  const { tab } = scope.page;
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
