import type { ScriptOutcome } from '../call.ts';
import { fault } from '../fault.ts';
import { clip } from '../text.ts';
import type { ScriptFailure } from './protocol.ts';

type Failure = Omit<ScriptFailure, 'code'> & { code: keyof typeof NEXT };

const KILLED = 'it is not run again, what it did so far stands, and `state` is now empty';

const NEXT = {
  SCRIPT_INVALID: 'nothing ran; send the body of an async function, in JavaScript',
  SCRIPT_RAISED: 'what ran before that line stands; look at the page, then go on from there',
  SCRIPT_RETURN_NOT_JSON: 'the script ran to its end; return plain data, and keep other values in `state`',
  RESULT_TOO_LARGE: 'the script ran to its end; return less, or write it to a file with `fs`',
  SCRIPT_TIMEOUT: `${KILLED}; do less in one call, or raise timeoutSeconds`,
  SCRIPT_CRASHED: `${KILLED}; look at the page, and use less memory if that was the cause`,
};

/** The outcome of a script that failed, which quotes the line of its source at which it did. */
export function scriptFailed(source: string, { code, what, line }: Failure, logs: string[]): ScriptOutcome {
  const text = line ? source.split(/\r\n|[\n\r\u2028\u2029]/)[line - 1] : undefined;
  const where = text === undefined ? null : `line ${line}: ${clip(text.trim(), 300)}`;
  return { fault: fault(code, what, NEXT[code]), where, logs };
}
