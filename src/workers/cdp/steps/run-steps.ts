import { type Fault, faultOf } from '../../../core/fault.ts';
import type { Line } from '../../../core/page/line.ts';
import { definitionOf, type Step } from '../../../core/steps/definitions.ts';
import { ignoreStale } from '../connection/errors.ts';
import { NotSentError, PartlyDoneError, type Recheck } from '../page/input/step-input.ts';
import { type Settling, settle } from '../page/settling/settle.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { explainStale } from '../page/stale-ref.ts';
import { reasonToStop, settlingFor } from './between-steps.ts';
import { type Resolved, resolveTargets } from './resolve-targets.ts';
import { runStep } from './run-step.ts';

export interface Run {
  /** How many steps were completed. */
  ran: number;
  settled: boolean;
  /** Why the steps stopped short. */
  why?: string;
  fault?: Fault;
  /** Lines for the report's head. */
  notes: string[];
}

/** One run of a step, which `times` may repeat. */
interface Turn {
  next?: Step;
  settling: Settling;
  isFirst: boolean;
  /** The line that the step's `target` named the time before. */
  last?: Line;
}

interface Ending extends Omit<Resolved, 'step'>, Omit<Attempt, 'recheck'> {
  /** Is absent if the page was not given time to settle. */
  settled?: boolean;
  /** The step has run, and a request that it caused waits for the person. */
  held?: Fault;
}

interface Attempt {
  fault?: Fault;
  /** The input that reached the page before the fault, in words. */
  delivered?: string;
  recheck?: Recheck;
  cutShort?: boolean;
}

/** Runs the steps in order, settling after each. `replaced` says whether the first document has gone. */
export async function runSteps(effects: StepEffects, steps: Step[], replaced: () => boolean): Promise<Run> {
  const { services, lane, page } = effects.scope;
  const { tab } = page;
  const turns = turnsOf(steps);
  const run: Run = { ran: 0, settled: true, notes: [] };
  let line: Line | undefined;
  for (const [at, { step, index, time }] of turns.entries()) {
    const next = turns[at + 1]?.step;
    const { times = 1 } = step;
    const name = `step ${index + 1} (${step.do})`;
    const after = (done: number) => (done > 0 && done < times ? ` after ${done} of ${times} times` : '');
    // A repeat acts on what the time before it brought, so it always waits for that.
    const settling = settlingFor(step, time < times ? undefined : next);
    const ending = await takeTurn(effects, step, {
      next,
      settling,
      isFirst: at === 0,
      last: time > 1 ? line : undefined,
    });
    const { fault, cutShort, held } = ending;
    line = ending.line;
    run.settled = ending.settled ?? run.settled;
    if (time === 1) run.notes.push(...ending.notes.map((note) => `${note} -- ${name} gave a part of this name`));
    if (fault || (!cutShort && time === times))
      services.emit({ type: 'step.done', lane: lane.id, index, step: steps[index] ?? step, fault });
    const how =
      fault?.code === 'CONFIRMATION_PENDING' && !ending.delivered
        ? 'was stopped'
        : ending.delivered
          ? 'reached the page, and then failed'
          : 'failed';
    if (fault) return { ...run, fault, why: `${name} ${how}${after(time - 1)}` };
    if (cutShort) return { ...run, why: `${tab.dialog ? 'a dialog opened' : 'the tab closed'}${after(time - 1)}` };
    if (time === times) run.ran++;
    if (held) return { ...run, fault: held, why: `a request was held after ${name}${after(time)}` };
    if (!next) break;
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
    if (run.settled && !settling.patient) run.settled = await settle(effects, settlingFor(step));
    return { ...run, why: `${why}${after(time)}` };
  }
  return run;
}

/** Lists each step as many times as it is to run. A repeated key goes to the focus, which the first may have moved. */
function turnsOf(steps: Step[]): { step: Step; index: number; time: number }[] {
  return steps.flatMap((step, index) => {
    const { times = 1, text, modifiers } = step;
    const repeat = definitionOf(step).pressesChord ? { do: step.do, text, modifiers, times } : step;
    return Array.from({ length: times }, (_, done) => ({ step: done ? repeat : step, index, time: done + 1 }));
  });
}

/** Finds the step's elements, runs it once, and settles. */
async function takeTurn(effects: StepEffects, given: Step, { next, settling, isFirst, last }: Turn): Promise<Ending> {
  const { lane, page, signal } = effects.scope;
  const { tab } = page;
  const [resolving] = await Promise.allSettled([resolveTargets(effects, given, isFirst, last)]);
  signal.throwIfAborted();
  if (resolving.status === 'rejected')
    return tab.session.ended ? { notes: [], cutShort: true } : { notes: [], fault: faultOf(resolving.reason) };
  const { step, ...found } = resolving.value;

  // A wait keeps the previous step's mark, so that settling still covers what that step started.
  if (!definitionOf(step).onlyWaits || isFirst) await effects.mark(page.refs.addressOf(step.ref ?? '')?.documentId);
  signal.throwIfAborted();
  const { fault, delivered, recheck, cutShort } = await attempt(effects, step, next);
  if (fault) {
    const answers = fault.code !== 'TAB_UNRESPONSIVE' && !tab.navigating;
    const settled = answers ? await settle(effects, { pace: 'usual', patient: false }) : undefined;
    const explained = await explainStale(effects.scope, fault, [step.ref, step.to]);
    const what = delivered ? `${explained.what} (the page got ${delivered})` : explained.what;
    return { ...found, settled, delivered, fault: { ...explained, what } };
  }
  const settles = !next || !definitionOf(next).onlyWaits;
  const settled = settles ? await settle(effects, settling) : undefined;
  const { pending, held } = lane.approvals;
  if (pending) return { ...found, settled, ...(held ? { held: pending } : { fault: pending }) };
  const rechecks = settles && settling.patient && !tab.dialog && !tab.navigating;
  return { ...found, settled, cutShort, fault: rechecks ? await recheck?.().catch(ignoreStale) : undefined };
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
  const delivered = result.reason instanceof PartlyDoneError ? result.reason.delivered : undefined;
  if (!opened && !tab.session.ended) return { fault, delivered };
  if (definition.waitSeconds) return { cutShort: !next || !definitionOf(next).answersDialog };
  return { cutShort: result.reason instanceof NotSentError && !definition.onlyMovesPointer };
}
