import type { Protocol } from 'devtools-protocol';
import { awakeNow } from '../../../../core/awake.ts';
import { faultOf, PillionError } from '../../../../core/fault.ts';
import { alreadyGone, within } from '../../../../core/within.ts';
import { CdpError, type Session } from '../../connection/session.ts';
import type { Frame } from '../../tabs/frames.ts';
import type { Job } from '../job.ts';
import type { Page } from '../page.ts';
import type { World } from '../world.ts';

/** A page that draws nothing is looked at again after this long. */
const MAX_FRAME_MS = 100;

export type Asking = 'call' | 'callAfterTask';

/** A dialog stopped the step while it was still getting ready, as one that opens when a field loses the focus does. */
export class Unsent extends PillionError {}

let lastToken = 0;

/** One step's hold on a tab. Once its input has made the document leave, the step has succeeded and sends no more. */
export class Hand {
  readonly job: Job;
  readonly page: Page;
  readonly #frames = new Set<Frame>();
  readonly #cleanups: (() => void)[] = [];
  #sent = false;
  #over = false;
  #leave = () => {};

  static async use(job: Job, work: (hand: Hand) => Promise<void>): Promise<void> {
    const hand = new Hand(job);
    // Chrome holds back every question to a page whose successor is on its way, so the checks cannot be awaited.
    const left = new Promise<void>((resolve) => {
      hand.#leave = resolve;
    });
    try {
      hand.follow(await job.page.mainFrame());
      await Promise.race([work(hand), left]);
    } catch (error) {
      if (!hand.#sent && faultOf(error).code === 'DIALOG_OPEN') throw new Unsent(faultOf(error));
      if (!(error instanceof CdpError && hand.#sent && (await hand.#documentWent()))) throw error;
    } finally {
      hand.#over = true;
      for (const cleanup of hand.#cleanups.reverse()) cleanup();
    }
  }

  private constructor(job: Job) {
    this.job = job;
    this.page = job.page;
  }

  /** Notes a frame that the step acts in, with those around it. */
  follow(frame: Frame | undefined): void {
    if (!frame || this.#frames.has(frame)) return;
    this.#frames.add(frame);
    const listener = ({ frameId, navigationType }: Protocol.Page.FrameStartedNavigatingEvent) => {
      if (this.#sent && frameId === frame.id && !/samedocument/i.test(navigationType)) this.#leave();
    };
    frame.session.on('Page.frameStartedNavigating', listener);
    this.atEnd(() => frame.session.off('Page.frameStartedNavigating', listener));
    this.follow(this.page.tab.frames.get(frame.parentId ?? ''));
  }

  /** Runs when the step ends, however it does. */
  atEnd(cleanup: () => void): void {
    if (this.#over) cleanup();
    else this.#cleanups.push(cleanup);
  }

  /** Names a guard in these documents, which is gone by the end of the step. */
  token(...worlds: World[]): number {
    const token = ++lastToken;
    this.atEnd(() => {
      for (const world of worlds) world.tell('disarmInput', token);
    });
    return token;
  }

  /** Notes that what comes next is the step's own doing, as against mere preparation. */
  commit(): void {
    this.check();
    this.#sent = true;
  }

  /** Sends a command to the tab at once, so that several can be under way in order. */
  readonly send: Session['send'] = (method, ...params) => {
    this.check();
    return this.page.guard(this.page.tab.session.send(method, ...params));
  };

  async nextFrame(world?: World): Promise<void> {
    this.check();
    await within(MAX_FRAME_MS, (world ?? (await this.page.world())).call('afterFrame'));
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
    this.job.signal.throwIfAborted();
    if (this.#over) throw new CdpError('the step has ended');
  }

  async #documentWent(): Promise<boolean> {
    const { tab } = this.page;
    // The refusal of a command can overtake the event that explains it.
    if (!tab.navigating) await this.page.guard(tab.ping().catch(alreadyGone));
    const replaced = [...this.#frames].some((frame) => tab.frames.get(frame.id) !== frame || frame.session.ended);
    return !tab.crashed && (tab.navigating || replaced);
  }
}
