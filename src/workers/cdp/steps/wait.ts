import { awakeNow } from '../../../core/awake.ts';
import { fault, PillionError } from '../../../core/fault.ts';
import { type Step, secondsOf } from '../../../core/steps/definitions.ts';
import { quote } from '../../../core/text.ts';
import { ignoreRefused, TargetClosedError } from '../connection/errors.ts';
import type { CallScope } from '../page/call-scope.ts';
import { testExpression } from '../page/evaluate/test-expression.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { showsText } from '../page/snapshot/shows-text.ts';
import { takeSnapshot } from '../page/snapshot/snapshot.ts';
import { matchSelector } from '../page/target.ts';

/** Styles and variables can change with no mutation to tell of it. */
const RECHECK_MS = { page: 200, expression: 50 };
/** Even a wait with no time to spare gets one look. */
const LOOK_MS = 2000;

interface Finding {
  holds?: boolean;
  /** What the expression threw, which may only mean that it is too early. */
  thrown?: string;
}

/** Waits until something shows or holds, or until it no longer does, in whichever document the tab has by then. */
export async function waitStep(effects: StepEffects, step: Step): Promise<void> {
  const { page } = effects.scope;
  const { tab } = page;
  const deadline = awakeNow() + secondsOf(step) * 1000;
  let found: Finding | undefined;
  do {
    await effects.until(deadline, () => !tab.navigating);
    const began = awakeNow();
    if (!tab.navigating) {
      const looking = look(effects.scope, step).catch(ignoreRefused);
      found = await effects.until(Math.max(deadline, began + LOOK_MS), () => tab.navigating, looking);
    }
    if (found?.holds === !step.gone) return;
    tab.throwIfStopped();
    if (tab.session.ended) throw new TargetClosedError('the tab has closed');
    const cost = awakeNow() - began;
    await effects.change(Math.min(RECHECK_MS[step.expression ? 'expression' : 'page'], deadline - awakeNow()));
    // A large page that never rests keeps half of its time for its own work.
    await effects.until(Math.min(deadline, began + 2 * cost), () => false);
  } while (awakeNow() < deadline);
  throw timedOut(step, tab.navigating, found?.thrown);
}

async function look({ page, policy }: CallScope, { text, selector, expression = '' }: Step): Promise<Finding> {
  if (text !== undefined) return { holds: showsText((await takeSnapshot(page)).lines, text) };
  if (selector === undefined) return testExpression(page, expression, policy.sideEffects);
  return { holds: (await matchSelector(page, selector)).some(({ drawn }) => drawn) };
}

function timedOut(step: Step, navigating: boolean, thrown?: string): PillionError {
  const { text, selector, expression, gone } = step;
  const state = expression ? (gone ? 'is still true' : 'is not true') : gone ? 'still shows' : 'does not show';
  const why = navigating ? '; the next page has not come' : thrown ? `; it throws ${quote(thrown)}` : '';
  const what = `${quote(text ?? selector ?? expression ?? '')} ${state} after ${secondsOf(step)} s${why}`;
  return new PillionError(fault('WAIT_TIMEOUT', what, 'see what the page shows instead, or raise timeoutSeconds'));
}
