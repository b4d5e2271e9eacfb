import { awakeNow, withTimeout } from '../../../../core/time.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { StepEffects } from './step-effects.ts';

/** With a site's time to answer, this stays inside a call's deadline. */
export const FIRST_CONTENT_MS = 20_000;
const ANSWER_MS = 1000;

/** Whether the step has brought a document that still shows nothing, as a heavy application does while it starts. */
export async function awaitsFirstContent(effects: StepEffects, wasBlank: boolean): Promise<boolean> {
  const { page } = effects.scope;
  if (effects.arrivals.length === 0 || page.tab.navigating) return false;
  const asked = page.injected().then((injected) => injected.call('isBlank'));
  const blank = await withTimeout(ANSWER_MS, asked.catch(ignoreInterrupted));
  // A page that is too busy to answer may be starting or stuck. Only one that is starting has requests under way.
  return blank ?? (wasBlank || effects.busyUntil > awakeNow());
}
