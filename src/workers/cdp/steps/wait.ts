import { matchDescription } from '../../../core/description/match.ts';
import { codedError, type PillionError } from '../../../core/fault.ts';
import type { Line } from '../../../core/page/line.ts';
import { withoutMarks } from '../../../core/page/marks.ts';
import { type Step, secondsOf } from '../../../core/steps/definitions.ts';
import { quote } from '../../../core/text.ts';
import { awakeNow } from '../../../core/time.ts';
import { ignoreRefused, TargetClosedError } from '../connection/errors.ts';
import type { CallScope } from '../page/call-scope.ts';
import { type Condition, testExpression } from '../page/evaluate/test-expression.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { hasUnreadableFrame } from '../page/snapshot/missing.ts';
import { takeSnapshot } from '../page/snapshot/snapshot.ts';
import { matchSelector } from '../page/target.ts';
import { showsPdf } from '../targets/frames.ts';

/** Styles and variables can change without a DOM mutation, so they are polled. */
const RECHECK_MS = { page: 200, expression: 50 };
/** Even with a timeout of 0, one check may take this long. */
const CHECK_MS = 2000;

/** `unsure` says why a part of the page could not be searched, and what to do about that. */
type Checked = Condition & { unsure?: typeof NO_ANSWER };

const NO_ANSWER = { why: 'the page or a frame in it did not answer', next: 'wait again, with a larger timeoutSeconds' };
const PDF = { why: 'the text of a PDF is not searched', next: 'use read with a query' };

/** Waits until something shows or holds, or until it no longer does, in whichever document the tab has by then. */
export async function waitStep(effects: StepEffects, step: Step): Promise<void> {
  const { page } = effects.scope;
  const { tab } = page;
  const deadline = awakeNow() + secondsOf(step) * 1000;
  let found: Checked | undefined;
  do {
    await effects.until(deadline, () => !tab.navigating);
    const began = awakeNow();
    if (!tab.navigating) {
      const checking = check(effects.scope, step).catch(ignoreRefused);
      found = await effects.until(Math.max(deadline, began + CHECK_MS), () => tab.navigating, checking);
    }
    if (found?.holds === !step.gone && !(step.gone && found.unsure)) return;
    tab.throwIfStopped();
    if (tab.session.ended) throw new TargetClosedError('the tab has closed');
    const cost = awakeNow() - began;
    await effects.change(Math.min(RECHECK_MS[step.expression ? 'expression' : 'page'], deadline - awakeNow()));
    // Pauses for as long as the check took, so that a large page has time for its own work.
    await effects.until(Math.min(deadline, began + 2 * cost), () => false);
  } while (awakeNow() < deadline);
  throw timedOut(step, tab.navigating, found);
}

async function check({ page, policy }: CallScope, { text, target, selector, expression = '' }: Step): Promise<Checked> {
  const words = text ?? target;
  if (words !== undefined) {
    const { lines } = await takeSnapshot(page);
    const holds = target
      ? matchDescription(lines, target, { onlyLooks: true }).indexes.length > 0
      : showsText(lines, words);
    const main = page.tab.frames.main;
    if (main && showsPdf(main)) return { holds, unsure: PDF };
    return { holds, unsure: hasUnreadableFrame(lines) ? NO_ANSWER : undefined };
  }
  if (selector === undefined) return testExpression(page, expression, policy.sideEffects);
  const { matches, unanswered } = await matchSelector(page, selector);
  return { holds: matches.some(({ drawn }) => drawn), unsure: unanswered ? NO_ANSWER : undefined };
}

/** Whether a report's lines hold the text, in their names or values, whatever its case and spacing. */
function showsText(lines: Line[], text: string): boolean {
  const words = lines.map(({ name, states }) => {
    const value = /(?:^| )value=("(?:[^"\\]|\\.)*")/.exec(states)?.[1];
    return value ? `${name} ${JSON.parse(value)}` : name;
  });
  return plain(withoutMarks(words.join(' '))).includes(plain(withoutMarks(text)));
}

/** Drops the spaces around punctuation, which a snapshot loses where it splits a sentence at a link. */
function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?([\p{P}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]) ?/gu, '$1')
    .trim();
}

function timedOut(step: Step, navigating: boolean, found?: Checked): PillionError {
  const { text, target, selector, expression, gone } = step;
  const sought = quote(text ?? target ?? selector ?? expression ?? '');
  const unsure = found ? !found.holds && found.unsure : NO_ANSWER;
  if (unsure && !navigating) {
    const what = `it is not known whether ${sought} ${expression ? 'is true' : 'shows'}, because ${unsure.why}`;
    return codedError('WAIT_TIMEOUT', what, unsure.next);
  }
  const thrown = found?.thrown;
  const state = expression ? (gone ? 'is still true' : 'is not true') : gone ? 'still shows' : 'does not show';
  const why = navigating ? '; the next page has not come' : thrown ? `; it throws ${quote(thrown)}` : '';
  const what = `${sought} ${state} after ${secondsOf(step)} s${why}`;
  return codedError('WAIT_TIMEOUT', what, 'see what the page shows instead, or raise timeoutSeconds');
}
