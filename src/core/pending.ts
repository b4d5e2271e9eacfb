import { afterAwake } from './time.ts';

interface Waiter<Value> {
  resolve(value: Value): void;
  reject(error: Error): void;
  cancelDeadline?(): void;
}

interface Deadline {
  ms: number;
  error(): Error;
  /** Whether there is a known reason for the delay, so that the time starts again. */
  isExcused?(): boolean;
}

/** Requests that await an answer from another thread or process. Each is settled exactly once. */
export class Pending<Value> {
  readonly #waiters = new Map<number, Waiter<Value>>();
  #lastId = 0;
  #closed?: Error;

  /** Calls `send` with a fresh id, and waits until that id is settled or the deadline passes. */
  open(send: (id: number) => void, deadline?: Deadline): Promise<Value> {
    if (this.#closed) return Promise.reject(this.#closed);
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const waiter: Waiter<Value> = { resolve, reject };
      const time = (limit: Deadline) => {
        const expire = () => (limit.isExcused?.() ? time(limit) : this.reject(id, limit.error()));
        waiter.cancelDeadline = afterAwake(limit.ms, expire);
      };
      if (deadline) time(deadline);
      this.#waiters.set(id, waiter);
      send(id);
    });
  }

  resolve(id: number, value: Value): void {
    this.#take(id)?.resolve(value);
  }

  reject(id: number, error: Error): void {
    this.#take(id)?.reject(error);
  }

  rejectAll(error: Error): void {
    for (const id of [...this.#waiters.keys()]) this.reject(id, error);
  }

  /** Rejects the pending requests, and every later one. */
  close(error: Error): void {
    this.#closed ??= error;
    this.rejectAll(error);
  }

  #take(id: number): Waiter<Value> | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    waiter?.cancelDeadline?.();
    return waiter;
  }
}
