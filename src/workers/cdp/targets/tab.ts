import { once } from 'node:events';
import type { LaneId, OpenDialog, TabId } from '../../../core/tabs.ts';
import { quote } from '../../../core/text.ts';
import { alreadyGone, withTimeout } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';
import type { Session } from '../connection/session.ts';
import { liftGuards } from '../page/lift-guards.ts';
import { WallSensor } from '../services/walls/sensor.ts';
import { FrameRateKeepAlive } from './frame-rate-keep-alive.ts';
import { Frames } from './frames.ts';

/** A page that takes longer than this to answer counts as stuck. */
const ANSWER_MS = 1000;
const LEAVE_MS = 10_000;

interface TabIdentity {
  id: TabId;
  lane: LaneId;
  /** Also the id of the main frame. */
  targetId: string;
  /** The browser context, which is the cookie jar. */
  context?: string;
  opener?: Tab;
  /** It was open before this connection. */
  adopted?: boolean;
}

/** One tab, through a session attached before it ran anything: only such a session can free it from a loop. */
export class Tab {
  readonly id: TabId;
  readonly lane: LaneId;
  readonly targetId: string;
  readonly context?: string;
  readonly opener?: Tab;
  readonly adopted: boolean;
  readonly session: Session;
  readonly frames: Frames;
  readonly walls: WallSensor;
  readonly drawing: FrameRateKeepAlive;
  readonly closed: Promise<void>;
  /** A new tab is paused, and drops a navigation that is sent before this settles. */
  resumed?: Promise<void>;
  /** Settles when the page has confirmed that. */
  running?: Promise<unknown>;
  dialog?: OpenDialog;
  /** The text that the latest prompt came with. */
  promptOffer?: string;
  /** A navigation has begun, and has neither committed nor ended. */
  navigating = false;
  crashed = false;
  #wanted = false;
  #viewers = 0;
  #driven = false;

  constructor(
    connection: Connection,
    session: Session,
    { id, lane, targetId, context, opener, adopted = false }: TabIdentity,
  ) {
    this.id = id;
    this.lane = lane;
    this.targetId = targetId;
    this.context = context;
    this.opener = opener;
    this.adopted = adopted;
    this.session = session;
    this.closed = new Promise((resolve) => session.once('gone', resolve));
    this.frames = new Frames(session);
    this.drawing = new FrameRateKeepAlive(connection, this);
    this.walls = new WallSensor(this);
    this.#follow();
    if (!adopted) return;
    // Chrome answers this by telling of a crash that came before the session.
    session.send('Inspector.enable').catch(alreadyGone);
    liftGuards(session).catch(alreadyGone);
  }

  /** A background tab gets no animation frames unless it believes that it has the focus. */
  drive(wanted: boolean): void {
    this.#wanted = wanted;
    const enabled = wanted || this.#viewers > 0;
    if (this.#driven === enabled) return;
    this.#driven = enabled;
    this.session.send('Emulation.setFocusEmulationEnabled', { enabled }).catch(alreadyGone);
    this.drawing.set({ wanted: enabled });
  }

  /** Drives the tab for a viewer, even if its lane comes to rest, until the returned function is called. */
  keepDriven(): () => void {
    const count = (change: number) => {
      this.#viewers += change;
      this.drive(this.#wanted);
    };
    count(1);
    return () => count(-1);
  }

  get driven(): boolean {
    return this.#driven;
  }

  /** Settles once no navigation is pending. */
  async arrived(): Promise<void> {
    // The event is announced before this class's own listeners have seen it; the `await` lets them.
    while (this.navigating) await once(this.session, 'any');
  }

  /** Settles once the page's own thread is free to answer. */
  async ping(): Promise<true> {
    await this.session.send('Runtime.evaluate', { expression: '0' });
    return true;
  }

  async responsive(): Promise<boolean> {
    if (this.dialog || this.crashed) return false;
    return (await withTimeout(ANSWER_MS, this.ping().catch(alreadyGone))) ?? false;
  }

  /** Left without text, Chrome would answer with nothing, where a person's OK takes what the prompt offers. */
  async answerDialog(accept: boolean, promptText = this.promptOffer): Promise<void> {
    const { dialog } = this;
    await this.session.send('Page.handleJavaScriptDialog', { accept, promptText });
    if (this.dialog === dialog) this.dialog = undefined;
  }

  /** The dialog counts as gone even if Chrome no longer knows of it. */
  async dismissDialog(): Promise<void> {
    this.dialog = undefined;
    await this.answerDialog(false).catch(alreadyGone);
  }

  /** Ends whatever keeps the page from answering, and says what that was. */
  async free(): Promise<string[]> {
    const done: string[] = [];
    if (this.crashed) {
      const neverSeen = !this.frames.get(this.targetId);
      await this.session.send('Page.navigate', { url: 'about:blank' });
      this.crashed = false;
      if (neverSeen) {
        this.session.setUpAgain();
        this.frames.reload(this.session);
        await this.ping();
        this.navigating = false;
      }
      return [`${this.id} had crashed, and is now blank`];
    }
    if (this.dialog) {
      done.push(`dismissed the ${this.dialog.type} dialog ${quote(this.dialog.message)} in ${this.id}`);
      await this.dismissDialog();
    }
    if (this.navigating) {
      done.push(`stopped an unanswered navigation in ${this.id}`);
      await withTimeout(ANSWER_MS, this.session.send('Page.stopLoading').catch(alreadyGone));
    }
    if ((await this.responsive()) || this.dialog) return done;
    return [...done, ...(await this.#unstick())];
  }

  async #unstick(): Promise<string[]> {
    if (this.frames.get(this.targetId)) {
      const ended = await withTimeout(ANSWER_MS, this.session.send('Runtime.terminateExecution').catch(alreadyGone));
      return ended ? [`ended the page's own code in ${this.id}, which was not letting go`] : [];
    }
    // The page has never answered. A new tab is only slow to start; one that was stuck before it was adopted takes no
    // command, and can only be left for another process.
    if (!this.adopted) return [];
    await withTimeout(
      LEAVE_MS,
      this.session.send('Page.navigate', { url: 'data:,' }).then(() => this.ping(), alreadyGone),
    );
    return [`${this.id} was stuck when Pillion reconnected, and its page had to be left`];
  }

  #follow(): void {
    const { session } = this;
    let pending: { loaderId: string; url: string } | undefined;
    const endIf = (over: boolean) => {
      if (over) this.navigating = false;
    };
    session.on('Page.frameStartedNavigating', (started) => {
      if (started.frameId !== this.targetId || /samedocument/i.test(started.navigationType)) return;
      pending = started;
      this.navigating = true;
    });
    session.on('Page.frameNavigated', ({ frame }) => endIf(frame.id === this.targetId));
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) =>
      endIf(frameId === this.targetId && url === pending?.url),
    );
    session.on('Page.frameStoppedLoading', ({ frameId }) => endIf(frameId === this.targetId));
    // A download or an empty answer ends it too, and a page that is still loading does not stop for that.
    session.on('Network.loadingFailed', ({ requestId, canceled }) =>
      endIf(!!canceled && requestId === pending?.loaderId),
    );
    session.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt }) => {
      this.dialog = { type, message };
      this.promptOffer = defaultPrompt;
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      endIf(this.dialog?.type === 'beforeunload' && !result);
      this.dialog = undefined;
    });
    session.on('Inspector.targetCrashed', () => {
      this.crashed = true;
      this.navigating = false;
    });
    session.on('Inspector.targetReloadedAfterCrash', () => {
      this.crashed = false;
    });
  }
}
