import { type Fault, faultOf } from '../../../core/fault.ts';
import { definitionOf, type Step } from '../../../core/steps/definitions.ts';
import { ignoreStale } from '../connection/errors.ts';
import { NotSentError, type Recheck } from '../page/input/step-input.ts';
import { settle } from '../page/settling/settle.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { reasonToStop, settlingFor } from './between-steps.ts';
import { runStep } from './run-step.ts';

export interface Run {
  /** How many steps were completed. */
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

/** Runs the steps in order, settling after each. `replaced` says whether the first document has gone. */
export async function runSteps(effects: StepEffects, steps: Step[], replaced: () => boolean): Promise<Run> {
  const { services, lane, page } = effects.scope;
  const { tab } = page;
  let run: Run = { ran: 0, settled: true };
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    run = await runAndSettle(effects, step, next, run);
    if (run.fault || !run.why) services.emit({ type: 'step.done', lane: lane.id, index, step, fault: run.fault });
    if (run.why || !next) break;
    const why = reasonToStop(step, next, {
      closed: tab.session.ended,
      dialog: !!tab.dialog,
      navigating: tab.navigating,
      loaded: effects.arrivals.length > 0,
      loadedInCall: replaced(),
      popup: effects.popups.some(({ session }) => !session.ended),
    });
    if (!why) continue;
    // This step has turned out to be the last, so it gets a full settling if it had only the short one.
    const settlesAgain = run.settled && !settlingFor(step, next).patient;
    return { ...run, why, settled: settlesAgain ? await settle(effects, settlingFor(step)) : run.settled };
  }
  return run;
}

async function runAndSettle(effects: StepEffects, step: Step, next: Step | undefined, { ran, settled }: Run) {
  const { lane, page, signal } = effects.scope;
  const { tab } = page;
  const name = `step ${ran + 1} (${step.do})`;
  const failed = (fault: Fault, how = 'failed'): Run => ({ ran, settled, why: `${name} ${how}`, fault });
  // A wait keeps the previous step's mark, so that settling still covers what that step started.
  if (!definitionOf(step).onlyWaits || ran === 0) await effects.mark(page.refs.addressOf(step.ref ?? '')?.documentId);
  signal.throwIfAborted();
  const { fault, recheck, cutShort } = await attempt(effects, step, next);
  if (fault && fault.code !== 'TAB_UNRESPONSIVE' && !tab.navigating)
    settled = await settle(effects, { pace: 'usual', patient: false });
  if (fault) return failed(fault);
  const settling = next && definitionOf(next).onlyWaits ? undefined : settlingFor(step, next);
  if (settling) settled = await settle(effects, settling);
  if (lane.approvals.pending) return failed(lane.approvals.pending, 'was held');
  const undone = settling?.patient && !tab.dialog && !tab.navigating && (await recheck?.().catch(ignoreStale));
  if (undone) return failed(undone);
  if (cutShort) return { ran, settled, why: tab.dialog ? 'a dialog opened' : 'the tab closed' };
  return { ran: ran + 1, settled };
}

/** Runs one step. A dialog that it opens, or its tab's closing, is no failure, though the step may be left undone. */
async function attempt(effects: StepEffects, step: Step, next?: Step): Promise<Attempt> {
  const { lane, page, signal } = effects.scope;
  const { tab } = page;
  const definition = definitionOf(step);
  const [dialogBefore, chooserBefore] = [tab.dialog, effects.chooserOpened];
  lane.approvals.beginStep(definition);
  const [result] = await Promise.allSettled([runStep(effects, step)]);
  signal.throwIfAborted();
  // A step itself reports a chooser that it opens at once. One that follows a timer or a fetch is left for the report.
  if (!definition.onlyWaits) effects.chooserOpened = chooserBefore;
  page.interceptChooser('cancel');
  if (result.status === 'fulfilled') return { recheck: result.value };
  const fault = faultOf(result.reason);
  const opened = fault.code === 'DIALOG_OPEN' && !dialogBefore && !tab.stoppedBy;
  if (!opened && !tab.session.ended) return { fault };
  if (definition.waitSeconds) return { cutShort: !next || !definitionOf(next).answersDialog };
  return { cutShort: result.reason instanceof NotSentError && !definition.onlyMovesPointer };
}
