import { awakeNow } from '../../../../core/awake.ts';
import { DisposableStack } from '../../../../core/emitter.ts';
import { faultOf, PillionError } from '../../../../core/fault.ts';
import { withTimeout } from '../../../../core/with-timeout.ts';
import { CdpError, ignoreClosed, TargetClosedError } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Frame } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { CallScope } from '../call-scope.ts';
import type { Page } from '../page.ts';

/** A page that draws nothing is looked at again after this long. */
const MAX_FRAME_MS = 100;

export type Asking = 'call' | 'callAfterTask';

/** A dialog stopped the step while it was still getting ready, as one that opens when a field loses the focus does. */
export class Unsent extends PillionError {}

let lastToken = 0;

/** One step's hold on a tab. Once its input has made the document leave, the step has succeeded and sends no more. */
export class StepInput {
  readonly scope: CallScope;
  readonly page: Page;
  /** Disposed when the step ends, however it does. */
  readonly subscriptions = new DisposableStack();
  readonly #frames = new Set<Frame>();
  #sent = false;
  #leave = () => {};

  /** Gives the work's result, or nothing if the document left first. */
  static async use<Result>(scope: CallScope, work: (input: StepInput) => Promise<Result>): Promise<Result | undefined> {
    const input = new StepInput(scope);
    // Chrome holds back every question to a page whose successor is on its way, so the checks cannot be awaited.
    const left = new Promise<undefined>((resolve) => {
      input.#leave = () => resolve(undefined);
    });
    try {
      input.follow(await scope.page.tab.mainFrame());
      return await Promise.race([work(input), left]);
    } catch (error) {
      if (!input.#sent && faultOf(error).code === 'DIALOG_OPEN') throw new Unsent(faultOf(error));
      if (!(error instanceof CdpError && input.#sent && (await input.#documentWent()))) throw error;
      return undefined;
    } finally {
      input.subscriptions.dispose();
    }
  }

  private constructor(scope: CallScope) {
    this.scope = scope;
    this.page = scope.page;
  }

  /** Notes a frame that the step acts in, with those around it. */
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

  /** Names a guard in these documents, which is gone by the end of the step. */
  token(...injectedScripts: InjectedScript[]): number {
    const token = ++lastToken;
    this.subscriptions.defer(() => {
      for (const injected of injectedScripts) injected.queue('disarmInput', token);
    });
    return token;
  }

  /** Notes that what comes next is the step's own doing, as against mere preparation. */
  commit(): void {
    this.check();
    this.#sent = true;
  }

  /** Has the lane's logs mask a password that the step is about to enter. */
  notePassword(value: string): void {
    this.scope.services.recorder.of(this.scope.lane.id).notePassword(value);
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

  /** Asks at each frame that the page draws until the answer is good or `ms` have passed, and gives the last answer. */
  async until<Value>(ms: number, ask: () => Promise<Value>, good: (value: Value) => unknown = Boolean): Promise<Value> {
    const deadline = awakeNow() + ms;
    for (;;) {
      const late = awakeNow() > deadline;
      const value = await ask();
      if (good(value) || late) return value;
      await this.nextFrame();
    }
  }

  /** Like `until`, for what input has just changed: the first answer comes once the page has had its next task. */
  async untilAfter<Value>(
    ms: number,
    ask: (how: Asking) => Promise<Value>,
    good: (value: Value) => unknown,
  ): Promise<Value> {
    const first = await ask('callAfterTask');
    return good(first) ? first : this.until(ms, () => ask('call'), good);
  }

  /** Throws if the step is over, and may change nothing more. */
  check(): void {
    this.scope.signal.throwIfAborted();
    if (this.subscriptions.disposed) throw new TargetClosedError('the step has ended');
  }

  async #documentWent(): Promise<boolean> {
    const { tab } = this.page;
    // The refusal of a command can overtake the event that explains it.
    if (!tab.navigating) await this.page.tab.interruptible(tab.ping().catch(ignoreClosed));
    const replaced = [...this.#frames].some((frame) => tab.frames.get(frame.id) !== frame || frame.session.ended);
    return !tab.crashed && (tab.navigating || replaced);
  }
}
