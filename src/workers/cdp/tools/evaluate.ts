import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import { codedError, faultOf, messageOf, PillionError } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { MAX_RESULT_CHARACTERS, RESULT_TOO_LARGE } from '../../../core/script/result-limit.ts';
import { quote } from '../../../core/text.ts';
import { CdpError, ignoreRefused } from '../connection/errors.ts';
import type { CallScope } from '../page/call-scope.ts';
import { type Evaluation, program } from '../page/evaluate/program.ts';
import { mayLoopLater, watchLoop } from '../page/evaluate/watch-loop.ts';
import { requireDocument } from '../page/require-document.ts';
import { inMainWorld } from '../page/snapshot/discover.ts';
import { targetOfRef } from '../page/target.ts';
import { CALL_GROUP } from '../targets/injected-script.ts';

const OPTIONS = { awaitPromise: true, returnByValue: true, silent: true };
const ADVICE = 'what ran before that stands; correct it, and go on from there';

/** Runs a caller's JavaScript, once, in the page's own world. */
export async function evaluate(scope: CallScope, { expression, ref }: PageArguments['evaluate']): Promise<PageOutcome> {
  const { page, lane, signal, started } = scope;
  // The parser is loaded late, so that it does not slow the first page.
  const { functionBody } = await import('../page/evaluate/function-body.ts');
  const { sideEffects } = scope.policy;
  const body = functionBody(expression);
  await requireDocument(scope);
  const target = ref === undefined ? undefined : targetOfRef(page, ref);
  const { session } = target?.injected ?? page.tab;
  const element = await target?.injected.handle('elementOf', target.id);
  const objectId = element && (await page.tab.interruptible(inMainWorld(session, element, CALL_GROUP)));
  const sourceUrl = !sideEffects && mayLoopLater(expression) && randomUUID();
  // Waits until the page is free, or it would queue the expression and run it even after a cancellation.
  const free = async () => {
    if (sourceUrl) await started.followLoops(session, sourceUrl);
    await session.send('Runtime.evaluate', { expression: '0' });
  };
  await page.tab.interruptible(free().catch(ignoreRefused)).catch((error) => {
    if (faultOf(error).code !== 'TAB_UNRESPONSIVE') throw error;
    const what = `${page.tab.id} has been busy with the page's own code for 30 s, so the expression was not run`;
    throw codedError('TAB_UNRESPONSIVE', what, 'call again later, or navigate, which ends that code');
  });
  signal.throwIfAborted();
  const userGesture = !sideEffects && scope.services.focusLock.allowsGesture(page.tab);
  const how = { ...OPTIONS, throwOnSideEffect: !!sideEffects, userGesture };
  const code = program(body, !!sideEffects, objectId && 'this') + (sourceUrl ? `\n//# sourceURL=${sourceUrl}\n` : '');
  const functionDeclaration = `function () { return ${code}; }`;
  const work = started.run(session, () =>
    objectId
      ? session.send('Runtime.callFunctionOn', { objectId, functionDeclaration, ...how })
      : session.send('Runtime.evaluate', { expression: code, ...how }),
  );
  started.awaitResult(work);
  try {
    const answer = await watchLoop(scope, session, work);
    // The program catches the expression's own errors, so this is Chrome refusing a side effect.
    if (sideEffects && answer.exceptionDetails) throw new PillionError(sideEffects);
    return { head: [], json: jsonOf(answer), notices: lane.takeNotices() };
  } catch (error) {
    if (faultOf(error).code !== 'DIALOG_OPEN') throw explain(scope, error);
    return { head: [], json: 'null', dialog: page.tab.dialog, notices: lane.takeNotices() };
  }
}

function jsonOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): string {
  const evaluation: Evaluation = exceptionDetails
    ? { thrown: exceptionDetails.exception?.description ?? exceptionDetails.text }
    : result.value;
  if ('thrown' in evaluation) throw failed(`it threw ${quote(String(evaluation.thrown), 3000)}`, ADVICE);
  if ('notJson' in evaluation) {
    const next = 'the expression ran to its end; return plain data, such as textContent or [...set]';
    throw failed(`the result is not JSON: ${quote(String(evaluation.notJson), 500)}`, next);
  }
  const json = 'tooLarge' in evaluation ? undefined : JSON.stringify(evaluation.value ?? null);
  if (json !== undefined && json.length <= MAX_RESULT_CHARACTERS) return json;
  const next = 'the expression ran to its end; keep the value on `window`, and return it in parts';
  throw codedError('RESULT_TOO_LARGE', RESULT_TOO_LARGE, next);
}

function explain({ page: { tab } }: CallScope, error: unknown): unknown {
  const advice = 'it may still be waiting; keep long work on `window`, and ask again';
  if (faultOf(error).code === 'TAB_UNRESPONSIVE') return failed('its promise did not settle in 30 s', advice);
  if (!(error instanceof CdpError) || tab.crashed) return error;
  return /navigated|context/i.test(error.message)
    ? failed('the page was replaced before the expression ended', 'it is not run again; observe the new page')
    : failed(`it gave no result: ${quote(messageOf(error))}`, ADVICE);
}

function failed(what: string, next: string): PillionError {
  return codedError('EVALUATE_FAILED', what, next);
}
