import { DisposableStack } from '../../../core/emitter.ts';
import { awakeNow, withTimeout } from '../../../core/time.ts';
import { ignoreClosed, ignoreRefused } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { LoopFinder } from './loop-finder.ts';
import { isSendingForm } from './recover.ts';
import { ANSWER_MS, type Tab } from './tab.ts';

/** The page's thread answers this in its turn, and runs no code for it. */
const MARKER = 'Runtime.getIsolateId';

/**
 * The code and the navigation that a caller has started in a tab. Only these may be stopped when the caller gives up:
 * the page's own work, and a request that the caller's input set off, go on.
 */
export class StartedWork {
  readonly subscriptions = new DisposableStack();
  readonly #tab: Tab;
  /** The caller's code that has a session's thread at this moment. */
  readonly #running = new Map<Session, { since: number; ended: Promise<true> }>();
  #loops?: LoopFinder;
  #awaitsResult = false;
  #expectsNavigation = false;
  /** The loader id of the tab's latest navigation, if the caller asked for that one. */
  #navigation?: string;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.subscriptions.defer(
      tab.events.on('navigationStarted', ({ isMain, sameDocument, loaderId }) => {
        if (!isMain) return;
        if (!sameDocument)
          this.#navigation = this.#expectsNavigation || loaderId === this.#navigation ? loaderId : undefined;
        this.#expectsNavigation = false;
      }),
      () => this.forgetNavigation(),
      () => this.#running.clear(),
    );
  }

  /**
   * Sends the caller's code between two markers. The page takes commands in order, so the code is running for as long
   * as the first has been answered and the second has not.
   */
  run<Value>(session: Session, send: () => Value): Value {
    let end = (_: true) => {};
    const ended = new Promise<true>((resolve) => {
      end = resolve;
    });
    session.relay(MARKER, {}, (refusal) => refusal || this.#running.set(session, { since: awakeNow(), ended }));
    const sent = send();
    session.relay(MARKER, {}, () => {
      this.#running.delete(session);
      end(true);
    });
    return sent;
  }

  /** Notes the promise of the code's result. Code that only waits cannot be stopped, so the caller is warned of it. */
  awaitResult(result: Promise<unknown>): void {
    this.#awaitsResult = true;
    void Promise.allSettled([result]).then(() => {
      this.#awaitsResult = false;
    });
  }

  /** Also follows the code with this `sourceURL` after it has awaited something, which the markers cannot. */
  async followLoops({ targetId }: Session, sourceUrl: string): Promise<void> {
    const session = await this.#tab.openSession(targetId);
    this.subscriptions.defer(() => void session.detach());
    this.#loops = await LoopFinder.start(session, sourceUrl);
  }

  /** Says that the tab's next navigation is one that the caller asks Chrome for. */
  expectNavigation(): void {
    this.#expectsNavigation = true;
  }

  forgetNavigation(): void {
    this.#expectsNavigation = false;
    this.#navigation = undefined;
  }

  /** Ends the caller's code if it has the thread, and keeps it for `ms` in all. Says whether it did. */
  async stopCode(ms = ANSWER_MS): Promise<boolean> {
    // A dialog or a pending navigation holds the second marker back too.
    const isHeld = () => !!this.#tab.dialog || this.#tab.navigating || this.#tab.crashed;
    for (const [session, { since, ended }] of [...this.#running]) {
      if (session.ended || isHeld() || (await withTimeout(since + ms - awakeNow(), ended)) || isHeld()) continue;
      await withTimeout(ANSWER_MS, session.send('Runtime.terminateExecution').catch(ignoreClosed));
      return true;
    }
    return !isHeld() && !!(await this.#loops?.stop());
  }

  /** Stops the navigation that the caller asked for, unless it sends a form again. Says whether it did. */
  async stopNavigation(): Promise<boolean> {
    const tab = this.#tab;
    const { session } = tab;
    // Chrome reports the start of a navigation before it answers a later command.
    if (this.#expectsNavigation)
      await withTimeout(ANSWER_MS, session.send('Page.getNavigationHistory').catch(ignoreRefused));
    if (!this.#navigation || !tab.navigating || tab.dialog || isSendingForm(tab)) return false;
    const stopped = session.send('Page.stopLoading').then(() => tab.navigationEnded(), ignoreClosed);
    await withTimeout(ANSWER_MS, stopped);
    return true;
  }

  /** Stops both, and says what was stopped, or else what the tab is still doing. `caller` is a tool's name. */
  async stop(caller: string): Promise<string[]> {
    const { id } = this.#tab;
    const done = [
      ...((await this.stopNavigation()) ? [`stopped the navigation that ${caller} began in ${id}`] : []),
      ...((await this.stopCode()) ? [`ended the code that ${caller} was running in ${id}`] : []),
    ];
    if (done.length > 0) return done;
    const unfinished = await unfinishedIn(this.#tab);
    if (this.#awaitsResult)
      unfinished.push(`the code that ${caller} began in ${id} is waiting for something, and may go on`);
    return unfinished;
  }
}

/** Says what keeps a tab from answering, if that is something that Pillion leaves alone. */
async function unfinishedIn(tab: Tab): Promise<string[]> {
  const answers = !tab.navigating && (await tab.responsive());
  if (answers || tab.dialog || tab.crashed || tab.session.ended) return [];
  return tab.navigating
    ? [`${tab.id} was left still waiting for its next page, so do not send a form again before that has come`]
    : [`${tab.id} was left busy with the page's own code; wait for it, or navigate, which ends it`];
}
