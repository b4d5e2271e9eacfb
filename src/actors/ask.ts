import { afterAwake } from '../core/awake.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { Reply } from '../core/reply.ts';

export interface AskOptions {
  deadlineMs: number;
  signal?: AbortSignal;
  /** Runs when the asker stops waiting, so that the work can stop too. */
  abandon?(reply: unknown): void;
}

/** Request and reply, which XState lacks: `send` an event that carries the reply, and wait for one to be given. */
export function ask<Value>(
  send: (reply: Reply<Value>) => void,
  { deadlineMs, signal, abandon }: AskOptions,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const cancelled = fault('CANCELLED', 'the call was cancelled', 'call again if it is still wanted');
    if (signal?.aborted) return reject(new PillionError(cancelled));
    const settle = () => {
      cancelDeadline();
      signal?.removeEventListener('abort', cancel);
    };
    const reply: Reply<Value> = {
      answer(value) {
        settle();
        resolve(value);
      },
      refuse(cause) {
        settle();
        reject(new PillionError(cause));
      },
    };
    const giveUp = (cause: typeof cancelled) => {
      reply.refuse(cause);
      abandon?.(reply);
    };
    const cancel = () => giveUp(cancelled);
    const late = fault(
      'DEADLINE',
      `there was no answer within ${deadlineMs / 1000} s`,
      'call browserStatus, then try again',
    );
    const cancelDeadline = afterAwake(deadlineMs, () => giveUp(late));
    signal?.addEventListener('abort', cancel);
    send(reply);
  });
}
