import { faultOf } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import type { Step } from '../../../core/steps/definitions.ts';
import { count } from '../../../core/text.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { CallScope } from '../page/call-scope.ts';
import { headOf } from '../page/report/head.ts';
import { report } from '../page/report/report.ts';
import { refuseOutsideFiles } from '../page/require-document.ts';
import { takePicture } from '../page/screenshot/picture.ts';
import { arrivalNotes, UNSETTLED } from '../page/settling/arrival.ts';
import { StepEffects } from '../page/settling/step-effects.ts';
import { runSteps } from '../steps/run-steps.ts';

const CHOOSER_NOTE = 'chooser -- a file chooser was kept from opening; use the step upload on the same target';

/** Runs the steps, and reports what they changed even if one fails. */
export async function act(scope: CallScope, { steps, query, screenshot }: PageArguments['act']): Promise<PageOutcome> {
  const outcome = await runAndReport(scope, steps, query);
  return screenshot ? withPicture(scope, outcome) : outcome;
}

async function runAndReport(scope: CallScope, steps: Step[], query: string | undefined): Promise<PageOutcome> {
  const { services, page } = scope;
  const effects = new StepEffects(scope);
  const first = await page.tab.mainFrame().catch(ignoreInterrupted);
  // The person or the browser may have filled in what these steps will send.
  const frames = page.injectedScripts().map(({ frame }) => frame);
  void services.recorder.notePasswords(page.tab, frames);
  const replaced = () => page.tab.frames.main !== first;
  const run = await runSteps(effects, steps, replaced).finally(() => {
    page.interceptChooser();
    effects.end();
  });
  const { ran, settled, why, fault } = run;
  const notes = [
    ...run.notes,
    ...(replaced() ? arrivalNotes(effects) : []),
    ...(effects.chooserOpened ? [CHOOSER_NOTE] : []),
    ...(why ? [`ran ${ran} of ${count(steps.length, 'step')} -- ${why}`] : []),
    ...(settled ? [] : [UNSETTLED]),
  ];
  // If the steps stopped early, the query is dropped, so that the caller sees why.
  const wanted = { mode: 'changes', query: why ? undefined : query?.trim() } as const;
  try {
    if (fault?.code !== 'TAB_UNRESPONSIVE') return { ...(await report(scope, wanted, notes)), fault };
  } catch (error) {
    scope.signal.throwIfAborted();
    return { fault: fault ?? faultOf(error), head: [...(await headOf(scope)), ...notes] };
  }
  return { fault, head: [...(await headOf(scope)), ...notes] };
}

/** The steps have run by now, so a picture that cannot be taken is only a line of the head, and no failure. */
async function withPicture(scope: CallScope, outcome: PageOutcome): Promise<PageOutcome> {
  const without = (why: string) => ({ ...outcome, head: [...outcome.head, `image none -- ${why}`] });
  if (outcome.body === undefined) return without('the page cannot be seen now');
  try {
    const { data, line } = await takePicture(scope, { format: 'jpeg' });
    await refuseOutsideFiles(scope);
    return { ...outcome, head: [...outcome.head, line], image: { data, mimeType: 'image/jpeg' } };
  } catch (error) {
    scope.signal.throwIfAborted();
    return without(faultOf(error).what);
  }
}
