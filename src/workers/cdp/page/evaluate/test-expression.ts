import type { Protocol } from 'devtools-protocol';
import { codedError, type Fault, PillionError } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import { CALL_GROUP } from '../../targets/injected-script.ts';
import type { Page } from '../page.ts';

/** Chrome ends an expression that runs for longer, so that it cannot block the page. */
const RUN_MS = 1000;

export interface Condition {
  holds?: boolean;
  /** What the expression threw, which may only mean that it is too early. */
  thrown?: string;
}

/** Whether an expression is true in the page's own world. A function is called, and a promise awaited. */
export async function testExpression(page: Page, source: string, sideEffects?: Fault): Promise<Condition> {
  const { tab } = page;
  const limits = { awaitPromise: !sideEffects, throwOnSideEffect: !!sideEffects, timeout: RUN_MS };
  const options = { ...limits, silent: true, objectGroup: CALL_GROUP };
  const run = (expression: string) =>
    tab.interruptible(tab.session.send('Runtime.evaluate', { expression, ...options }));
  const kind = sideEffects ? '' : 'async ';
  const called = `(${kind}(value) => typeof value === 'function' ? value() : value)`;
  let { result, exceptionDetails } = await run(`${called}((${source.trim().replace(/;+$/, '')}\n))`);
  // Only statements and `await` need the parser.
  if (isMalformed(exceptionDetails)) {
    const value = `(${kind}() => {${await bodyOf(source)}\n})()`;
    ({ result, exceptionDetails } = await run(sideEffects ? `${called}(${value})` : `${value}.then${called}`));
  }
  if (sideEffects && (exceptionDetails?.exception?.className === 'EvalError' || result.subtype === 'promise'))
    throw new PillionError(sideEffects);
  if (!exceptionDetails) return { holds: isTruthy(result) };
  const [thrown = ''] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n');
  if (!isMalformed(exceptionDetails)) return { thrown };
  throw codedError('BAD_ARGUMENT', `expression: ${quote(thrown)}`, 'correct it');
}

async function bodyOf(source: string): Promise<string> {
  const { functionBody } = await import('./function-body.ts');
  try {
    return functionBody(source);
  } catch {
    // Chrome will report the syntax error itself.
    return source;
  }
}

/** Whether the code failed to parse. A SyntaxError from running code, as from `JSON.parse`, has a stack. */
function isMalformed(details?: Protocol.Runtime.ExceptionDetails): boolean {
  return details?.exception?.className === 'SyntaxError' && !/\n\s+at /.test(details.exception.description ?? '');
}

function isTruthy({ objectId, value, unserializableValue }: Protocol.Runtime.RemoteObject): boolean {
  return unserializableValue ? !['NaN', '-0', '0n'].includes(unserializableValue) : !!(objectId ?? value);
}
