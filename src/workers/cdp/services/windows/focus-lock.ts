import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispose } from '../../../../core/emitter.ts';
import { codedError } from '../../../../core/fault.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { Tab } from '../../targets/tab.ts';

/** Chrome lets a page open a window for 5 s after a click or a key. The rest allows for input that is on its way. */
const ACTIVATION_MS = 5500;
/** This leaves a call that has waited most of its time. */
const WAIT_MS = 20_000;
const POLL_MS = 50;

/** The person, at Chrome's real window. */
export interface Holder {
  /** The lane that has handed over to them, whose windows are theirs. Under `pillion show` there is none. */
  lane?: LaneId;
  /** Called when another lane starts to wait. */
  onWanted?(): void;
}

/**
 * Chrome's windows share one keyboard focus, and Chrome gives it to any tab or window that a click or a key opens. CDP
 * cannot prevent that, so while the person holds this lock, other lanes' work that could move the focus waits.
 */
export class FocusLock {
  readonly #holders = new Set<Holder>();
  readonly #running = new Set<{ lane: LaneId }>();
  readonly #waiting = new Set<() => void>();
  /** The tabs that agents have given a user activation, each with the time at which that ends. */
  readonly #activated = new Map<Tab, number>();

  /** Whether some lane is waiting for the person. */
  get wanted(): boolean {
    return this.#waiting.size > 0;
  }

  /** Whether the person holds the lock against this lane. */
  excludes(lane: LaneId): boolean {
    return [...this.#holders].some((holder) => holder.lane !== lane);
  }

  /** Keeps other lanes from starting anything. What they have started may still move the focus until `isQuiet`. */
  hold(holder: Holder): Dispose {
    this.#holders.add(holder);
    return () => {
      this.#holders.delete(holder);
      for (const wake of [...this.#waiting]) wake();
    };
  }

  /** Whether no lane but this one is running a step, or has a page that may still open a window. */
  isQuiet(lane: LaneId | undefined): boolean {
    const activated = [...this.#activated.keys()].filter((tab) => this.isActivated(tab));
    return [...this.#running, ...activated].every((other) => other.lane === lane);
  }

  /** Settles once it is quiet, or the holder has let go. */
  async untilQuiet(holder: Holder): Promise<void> {
    while (this.#holders.has(holder) && !this.isQuiet(holder.lane)) await sleep(POLL_MS);
  }

  /** Whether an agent's input has lately allowed this tab to open a window. */
  isActivated(tab: Tab): boolean {
    return awakeNow() < (this.#activated.get(tab) ?? 0);
  }

  /** Says whether an agent's JavaScript may run as a user's gesture. If not, Chrome's popup blocker stops its windows. */
  allowsGesture(tab: Tab): boolean {
    if (this.excludes(tab.lane)) return false;
    this.#activate(tab);
    return true;
  }

  /** Runs work that could move the focus, at once unless the person holds the lock. */
  async run<Value>(lane: LaneId, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    for (const deadline = awakeNow() + WAIT_MS; this.excludes(lane); ) await this.#untilReleased(deadline, signal);
    const running = { lane };
    this.#running.add(running);
    try {
      return await work();
    } finally {
      this.#running.delete(running);
    }
  }

  /** The same, for work that sends clicks or keys to a tab. */
  runInput<Value>(tab: Tab, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const activating = () => {
      this.#activate(tab);
      return work().finally(() => this.#activate(tab));
    };
    return this.run(tab.lane, activating, signal);
  }

  #activate(tab: Tab): void {
    if (!this.#activated.has(tab)) void tab.closed.then(() => this.#activated.delete(tab));
    this.#activated.set(tab, awakeNow() + ACTIVATION_MS);
  }

  async #untilReleased(deadline: number, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (awakeNow() >= deadline) {
      const what = `the person is using Chrome's own window, and this could take their keyboard, so after ${WAIT_MS / 1000} s of waiting it was not done`;
      const next = 'repeat it when they have finished; observe, read, screenshot and evaluate work meanwhile';
      throw codedError('PERSON_HAS_CONTROL', what, next);
    }
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, deadline - awakeNow());
      signal?.addEventListener('abort', wake);
      this.#waiting.add(wake);
      for (const holder of this.#holders) holder.onWanted?.();
    });
    signal?.throwIfAborted();
  }
}
