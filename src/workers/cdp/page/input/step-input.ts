import { DisposableStack } from '../../../../core/emitter.ts';
import { type Fault, faultOf, PillionError } from '../../../../core/fault.ts';
import { awakeNow, withTimeout } from '../../../../core/time.ts';
import { CdpError, ignoreClosed, TargetClosedError } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Frame } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { CallScope } from '../call-scope.ts';
import type { Page } from '../page.ts';

/** The longest wait for an animation frame, since a page may draw none. */
const MAX_FRAME_MS = 100;

export type CallKind = 'call' | 'callAfterTask';

/** A check to run after settling, because a page may undo a value that it first accepted. */
export type Recheck = () => Promise<Fault | undefined>;

/** A dialog opened before the step had sent its input, for example when a field lost the focus. */
export class NotSentError extends PillionError {}

/** A step failed after some of its input had reached the page, so repeating it would send that input twice. */
export class PartlyDoneError extends PillionError {
  readonly delivered: string;

  constructor(cause: PillionError, delivered: string) {
    super(cause.fault, { cause });
    this.delivered = delivered;
  }
}

let lastToken = 0;

/** Sends one step's input. If that starts a navigation, the step has succeeded and sends no more. */
export class StepInput {
  readonly scope: CallScope;
  readonly page: Page;
  /** Disposed when the step ends, however it does. */
  readonly subscriptions = new DisposableStack();
  /** The input that has reached the page so far, in words. Whatever fails from then on says so. */
  delivered?: string;
  readonly #frames = new Set<Frame>();
  #sent = false;
  #leave = () => {};

  /** Gives the work's result, or nothing if a navigation started first. */
  static async use<Result>(scope: CallScope, work: (input: StepInput) => Promise<Result>): Promise<Result | undefined> {
    const input = new StepInput(scope);
    // Chrome answers no command while a page is navigating, so the step's checks would hang.
    const left = new Promise<undefined>((resolve) => {
      input.#leave = () => resolve(undefined);
    });
    try {
      input.follow(await scope.page.tab.mainFrame());
      return await Promise.race([work(input), left]);
    } catch (error) {
      if (!input.#sent && faultOf(error).code === 'DIALOG_OPEN') throw new NotSentError(faultOf(error));
      if (error instanceof CdpError && input.#sent && (await input.#documentReplaced())) return undefined;
      throw input.delivered && error instanceof PillionError ? new PartlyDoneError(error, input.delivered) : error;
    } finally {
      input.subscriptions.dispose();
    }
  }

  private constructor(scope: CallScope) {
    this.scope = scope;
    this.page = scope.page;
  }

  /** Watches for navigations in a frame that the step acts in, and in its ancestors. */
  follow(frame: Frame | undefined): void {
    if (!frame || this.#frames.has(frame)) return;
    this.#frames.add(frame);
    this.subscriptions.defer(
      this.page.tab.events.on('navigationStarted', ({ frameId, sameDocument }) => {
        if (this.#sent && frameId === frame.id && !sameDocument) this.#leave();
      }),
    );
    this.follow(this.page.tab.frames.get(frame.parentId ?? ''));
  }

  /** Gives the token for an input guard in these documents, which is disarmed when the step ends. */
  token(...injectedScripts: InjectedScript[]): number {
    const token = ++lastToken;
    this.subscriptions.defer(() => {
      for (const injected of injectedScripts) injected.queue('disarmInput', token);
    });
    return token;
  }

  /** Marks the end of the preparation: the next input is the step's real action. */
  commit(): void {
    this.check();
    this.#sent = true;
  }

  /** Has the lane's logs mask a password that the step is about to enter. */
  notePassword(value: string): void {
    this.scope.services.recorder.of(this.scope.lane.id).notePassword(value);
  }

  /** Has a document record the effects of the step's input, for `effectsSeen`. */
  watchEffects(injected: InjectedScript, id?: number): Promise<void> {
    this.subscriptions.defer(() => injected.queue('stopWatchingEffects'));
    return injected.call('watchEffects', id);
  }

  /** Like `watchEffects`, but the watch starts with the next call, which saves a round trip. */
  queueWatch(injected: InjectedScript): void {
    this.subscriptions.defer(() => injected.queue('stopWatchingEffects'));
    injected.queue('watchEffects');
  }

  /** Sends a command to the tab at once, so that several can be under way in order. */
  readonly send: Session['send'] = (method, ...params) => {
    this.check();
    return this.page.tab.interruptible(this.page.tab.session.send(method, ...params));
  };

  async nextFrame(injected?: InjectedScript): Promise<void> {
    this.check();
    await withTimeout(MAX_FRAME_MS, (injected ?? (await this.page.injected())).call('afterFrame'));
  }

  /** Asks once per animation frame until the answer is good or `ms` have passed, and gives the last answer. */
  async until<Value>(ms: number, ask: () => Promise<Value>, good: (value: Value) => unknown = Boolean): Promise<Value> {
    const deadline = awakeNow() + ms;
    for (;;) {
      const late = awakeNow() > deadline;
      const value = await ask();
      if (good(value) || late) return value;
      await this.nextFrame();
    }
  }

  /** Like `until`, but first lets the page run a task, so that it can react to the input. */
  async untilAfter<Value>(ms: number, ask: (how: CallKind) => Promise<Value>, good: (value: Value) => unknown) {
    const first = await ask('callAfterTask');
    return good(first) ? first : this.until(ms, () => ask('call'), good);
  }

  /** Throws if the step is over, and may change nothing more. */
  check(): void {
    this.scope.signal.throwIfAborted();
    if (this.subscriptions.disposed) throw new TargetClosedError('the step has ended');
  }

  async #documentReplaced(): Promise<boolean> {
    const { tab } = this.page;
    // Chrome's error can arrive before the navigation event that explains it.
    if (!tab.navigating) await this.page.tab.interruptible(tab.ping().catch(ignoreClosed));
    const replaced = [...this.#frames].some((frame) => tab.frames.get(frame.id) !== frame || frame.session.ended);
    return !tab.crashed && (tab.navigating || replaced);
  }
}
