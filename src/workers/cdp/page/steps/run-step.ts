import { awakeNow } from '../../../../core/awake.ts';
import { fault, PillionError } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import type { Recheck } from '../input/echo.ts';
import { sendInput } from '../input/index.ts';
import type { Watch } from '../settle/watch.ts';
import { answerDialog } from './dialog.ts';
import { download } from './download.ts';
import { emulate } from './emulate.ts';
import { wait } from './wait.ts';

/** A page that is on its way gets this long, before a step gives up on it. */
const ARRIVAL_MS = 5000;

/** Does one step, and rejects with a coded fault if it did not take effect. Input may give what to ask after settling. */
export async function runStep(watch: Watch, step: Step): Promise<Recheck | undefined> {
  const { job } = watch;
  const { tab, guard } = job.page;
  const verb = step.do;
  if (verb === 'dialog') return void (await answerDialog(job, step));
  // Chrome would keep whatever is sent to a stopped page, and deliver it once the dialog has closed.
  await guard(Promise.resolve());
  if (verb === 'wait') return void (await wait(watch, step));
  if (tab.navigating) await watch.until(awakeNow() + ARRIVAL_MS, () => !tab.navigating);
  if (tab.navigating) {
    const what = `${tab.id} is still waiting for its next page`;
    throw new PillionError(fault('TAB_UNRESPONSIVE', what, 'use a wait step, or navigate elsewhere'));
  }
  if (verb === 'emulate') return void (await emulate(job, step));
  if (verb === 'download') return void (await download(watch, step));
  return sendInput(job, { ...step, do: verb });
}
