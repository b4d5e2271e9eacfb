import { awakeNow } from '../../../core/awake.ts';
import { fault, PillionError } from '../../../core/fault.ts';
import type { Step } from '../../../core/steps/definitions.ts';
import type { Recheck } from '../page/input/echo.ts';
import { sendInput } from '../page/input/index.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { answerDialog } from './dialog.ts';
import { download } from './download.ts';
import { emulate } from './emulate.ts';
import { wait } from './wait.ts';

/** A page that is on its way gets this long, before a step gives up on it. */
const ARRIVAL_MS = 5000;

/** Does one step, and rejects with a coded fault if it did not take effect. Input may give what to ask after settling. */
export async function runStep(effects: StepEffects, step: Step): Promise<Recheck | undefined> {
  const { scope } = effects;
  const { tab, guard } = scope.page;
  const verb = step.do;
  if (verb === 'dialog') return void (await answerDialog(scope, step));
  // Chrome would keep whatever is sent to a stopped page, and deliver it once the dialog has closed.
  await guard(Promise.resolve());
  if (verb === 'wait') return void (await wait(effects, step));
  if (tab.navigating) await effects.until(awakeNow() + ARRIVAL_MS, () => !tab.navigating);
  if (tab.navigating) {
    const what = `${tab.id} is still waiting for its next page`;
    throw new PillionError(fault('TAB_UNRESPONSIVE', what, 'use a wait step, or navigate elsewhere'));
  }
  if (verb === 'emulate') return void (await emulate(scope, step));
  if (verb === 'download') return void (await download(effects, step));
  return sendInput(scope, { ...step, do: verb });
}
