import type { Dispose } from './emitter.ts';
import { codedError, fault, PillionError } from './fault.ts';
import { afterAwake } from './time.ts';

const cancelled = fault('CANCELLED', 'the call was cancelled', 'call again if it is still wanted');

/** One call's time limit, counted from its arrival. Its signal aborts when the time is up or the client cancels. */
export class Deadline {
  /** Whether the signal aborted because the time was up. */
  expired = false;
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  #clearTimer?: Dispose;

  /** Runs `work` under a deadline that ends with it. */
  static run<Value>(seconds: number, work: (deadline: Deadline) => Promise<Value>, cancellation?: AbortSignal) {
    const deadline = new Deadline();
    const cancel = () => deadline.#controller.abort(new PillionError(cancelled));
    if (cancellation?.aborted) cancel();
    else cancellation?.addEventListener('abort', cancel);
    deadline.restart(seconds);
    return work(deadline).finally(() => deadline.#clearTimer?.());
  }

  /** Gives the call this long from now. */
  restart(seconds: number): void {
    this.#clearTimer?.();
    this.#clearTimer = afterAwake(seconds * 1000, () => {
      this.expired = !this.signal.aborted;
      const what = `there was no answer within ${seconds} s`;
      this.#controller.abort(codedError('DEADLINE', what, 'call browserStatus, then try again'));
    });
  }
}
