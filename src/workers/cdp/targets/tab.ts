import type { Protocol } from 'devtools-protocol';
import { type Dispose, Emitter } from '../../../core/emitter.ts';
import { codedError, type Fault, PillionError } from '../../../core/fault.ts';
import type { LaneId, OpenDialog, TabId } from '../../../core/tabs.ts';
import { quote } from '../../../core/text.ts';
import { withTimeout } from '../../../core/time.ts';
import type { Connection } from '../connection/connection.ts';
import { ignoreClosed, TargetClosedError } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { FileChooser } from './file-chooser.ts';
import { FrameRateKeepAlive } from './frame-rate-keep-alive.ts';
import { type Frame, Frames } from './frames.ts';
import { endInputGuards, InjectedScript } from './injected-script.ts';
import { Requests } from './requests.ts';
import type { TabEvents } from './tab-events.ts';

/** A page that takes longer than this to answer counts as stuck. */
export const ANSWER_MS = 1000;

type TabIdentity = Pick<Tab, 'id' | 'lane' | 'targetId' | 'context' | 'opener' | 'adopted'>;

/** One tab. Its session is attached before the page runs, because only such a session can end an endless loop in it. */
export class Tab {
  readonly id: TabId;
  readonly lane: LaneId;
  /** This is also the id of the main frame. */
  readonly targetId: string;
  /** The id of the browser context. */
  readonly context?: string;
  readonly opener?: Tab;
  /** The tab was open before this connection was made. */
  readonly adopted: boolean;
  readonly session: Session;
  readonly events: TabEvents = new Emitter();
  readonly frames: Frames;
  readonly requests: Requests;
  readonly fileChooser = new FileChooser(() => this.frameSessions());
  readonly frameRate: FrameRateKeepAlive;
  readonly closed: Promise<void>;
  /** Settles when a new tab has been told to run. Until then it is paused, and would drop a navigation. */
  resumed?: Promise<void>;
  /** Settles when the page has confirmed that it runs. */
  running?: Promise<unknown>;
  dialog?: OpenDialog;
  /** The default text of the latest prompt. */
  defaultPrompt?: string;
  /** Set during a call if another tab's dialog blocks this tab's thread too. */
  stoppedBy?: Fault;
  crashed = false;
  /** Whether the page believes that it has the focus. */
  focusEmulated = false;
  /** The main frame's navigation that has begun, and has neither committed nor ended. */
  #navigation?: { loaderId: string; url: string };
  #inUse = false;
  #viewers = 0;
  readonly #connection: Connection;
  readonly #waits = new Set<(error: Error) => void>();
  /** `Frames` makes a new record for each document, so a script is forgotten with its document. */
  readonly #injected = new WeakMap<Frame, Promise<InjectedScript>>();

  constructor(connection: Connection, session: Session, identity: TabIdentity) {
    this.id = identity.id;
    this.lane = identity.lane;
    this.targetId = identity.targetId;
    this.context = identity.context;
    this.opener = identity.opener;
    this.adopted = identity.adopted;
    this.session = session;
    this.#connection = connection;
    this.closed = new Promise((resolve) => session.once('gone', resolve));
    this.#followState();
    this.frames = new Frames(this.targetId, this.events);
    this.requests = new Requests(this.targetId, this.events);
    this.frameRate = new FrameRateKeepAlive(session, () => this.openSession());
    this.#followSession(session);
    if (!this.adopted) return;
    // Chrome answers this by reporting a crash that came before the session.
    session.post('Inspector.enable');
    endInputGuards(session).catch(ignoreClosed);
  }

  get navigating(): boolean {
    return this.#navigation !== undefined;
  }

  /** The address of the main document, or nothing if there is none yet. */
  get url(): string {
    return this.frames.main?.url ?? '';
  }

  /** The tab's session and those of its cross-site frames. */
  frameSessions(session = this.session): Session[] {
    const frames = [...session.children].filter(({ isWorker }) => !isWorker);
    return [session, ...frames.flatMap((frame) => this.frameSessions(frame))];
  }

  /** Opens one more session on the tab or on one of its frames, for settings that must end when it is detached. */
  openSession(targetId = this.targetId): Promise<Session> {
    return this.#connection.attach(targetId);
  }

  /** The tab's own session, and those from `openSession`. */
  pageSessions(): Session[] {
    return this.#connection.sessionsOn(this.targetId);
  }

  /** Follows a shared worker for as long as the tab is open. Chrome does not attach a tab's session to one by itself. */
  async attachSharedWorker(targetId: string): Promise<void> {
    const { targetInfo } = await this.#connection.root.send('Target.getTargetInfo', { targetId });
    if (targetInfo.type !== 'shared_worker') return;
    const session = await this.openSession(targetId);
    this.#followSession(session, targetInfo);
    this.session.subscriptions.defer(() => void session.detach());
  }

  /** Pillion's script in a frame's present document. It is injected on first use. */
  injected(frame: Frame): Promise<InjectedScript> {
    let script = this.#injected.get(frame);
    if (!script) {
      script = InjectedScript.create(frame, this.interruptible);
      this.#injected.set(frame, script);
      script.catch(() => this.forgetInjected(frame));
    }
    return script;
  }

  /** Pillion's script in the main frame. */
  async injectedInMain(): Promise<InjectedScript> {
    return this.injected(await this.mainFrame());
  }

  /** A new tab has no frames until it has answered something. */
  async mainFrame(): Promise<Frame> {
    if (!this.frames.main) await this.interruptible(this.ping());
    if (!this.frames.main) throw new TargetClosedError('the tab has no document');
    return this.frames.main;
  }

  forgetInjected(frame: Frame): void {
    this.#injected.delete(frame);
  }

  /** Waits for work in the page, but rejects as soon as a dialog opens, the tab crashes or `interrupt` is called. */
  readonly interruptible = <Value>(work: Promise<Value>): Promise<Value> =>
    new Promise((resolve, reject) => {
      const stopped = this.#whyStopped();
      if (stopped) reject(stopped);
      else this.#waits.add(reject);
      work.then(resolve, reject).finally(() => this.#waits.delete(reject));
    });

  interrupt(error: Error | undefined = this.#whyStopped()): void {
    if (!error) return;
    for (const reject of this.#waits) reject(error);
    this.#waits.clear();
  }

  /** Chrome would keep a command for a stopped page, and run it after the dialog has closed and the call has failed. */
  throwIfStopped(): void {
    const stopped = this.#whyStopped();
    if (stopped) throw stopped;
  }

  /** Says whether the tab's lane is using it. A background tab gets no animation frames unless its focus is emulated. */
  setInUse(inUse: boolean): void {
    this.#inUse = inUse;
    const enabled = inUse || this.#viewers > 0;
    if (this.focusEmulated === enabled) return;
    this.focusEmulated = enabled;
    this.session.post('Emulation.setFocusEmulationEnabled', { enabled });
    this.frameRate.set({ wanted: enabled });
  }

  /** Emulates the focus for a viewer, even if the lane stops using the tab. */
  emulateFocusForViewer(): Dispose {
    const count = (change: number) => {
      this.#viewers += change;
      this.setInUse(this.#inUse);
    };
    count(1);
    return () => count(-1);
  }

  /** Settles once no navigation is pending. */
  async navigationEnded(): Promise<void> {
    while (this.navigating) await new Promise<void>((resolve) => this.events.once('stateChanged', resolve));
  }

  /** Settles once the page's own thread is free to answer. */
  async ping(): Promise<true> {
    await this.session.send('Runtime.evaluate', { expression: '0' });
    return true;
  }

  async responsive(): Promise<boolean> {
    if (this.dialog || this.crashed) return false;
    return (await withTimeout(ANSWER_MS, this.ping()).catch(ignoreClosed)) ?? false;
  }

  /** With no text, Chrome would answer a prompt with nothing, whereas a person's OK takes its default. */
  async answerDialog(accept: boolean, promptText = this.defaultPrompt): Promise<void> {
    const { dialog } = this;
    await this.session.send('Page.handleJavaScriptDialog', { accept, promptText });
    if (this.dialog === dialog) this.dialog = undefined;
  }

  /** Gives a tab that had crashed a new process and a blank page. */
  async revive(): Promise<void> {
    const crashedBeforeAdoption = !this.frames.main;
    await this.session.send('Page.navigate', { url: 'about:blank' });
    this.crashed = false;
    if (crashedBeforeAdoption) {
      this.session.setUpAgain();
      this.frames.reload(this.session);
    }
    // The new process may still be loading the blank page, which would abort the next navigation.
    await this.ping();
    this.#navigation = undefined;
  }

  #whyStopped(): PillionError | undefined {
    const { dialog, crashed, id, stoppedBy } = this;
    if (crashed) return codedError('TAB_CRASHED', `${id} has crashed`, 'navigate, which revives it');
    if (!dialog) return stoppedBy && new PillionError(stoppedBy);
    const what = `the ${dialog.type} dialog ${quote(dialog.message)} is stopping the page`;
    return codedError('DIALOG_OPEN', what, 'answer it with the step {"do":"dialog","accept":true} or false');
  }

  /** Chrome starts each cross-site frame and worker paused, so that its first request and message are not missed. */
  #followSession(session: Session, target?: Protocol.Target.TargetInfo): void {
    session.on('child', (child, info) => this.#followSession(child, info));
    const filter = session.isWorker ? [{ type: 'worker' }] : [{ type: 'iframe' }, { type: 'worker' }];
    if (!session.isWorker) {
      this.frames.follow(session, target);
      this.fileChooser.follow(session);
    }
    session.post('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });
    this.requests.follow(session);
    if (!target) return;
    this.events.emit('sessionAttached', session);
    session.post('Runtime.runIfWaitingForDebugger');
  }

  /** These listeners are the first, so the others see the new state. */
  #followState(): void {
    const { session, events } = this;
    const changed = (navigationEnded: boolean) => {
      if (navigationEnded) this.#navigation = undefined;
      events.emit('stateChanged');
    };
    events.on('navigationStarted', (started) => {
      if (started.isMain && !started.sameDocument) this.#navigation = started;
      changed(false);
    });
    events.on('frameNavigated', ({ isMain }) => changed(isMain));
    events.on('navigatedWithinDocument', ({ isMain, url }) => changed(isMain && url === this.#navigation?.url));
    events.on('frameStoppedLoading', ({ isMain }) => changed(isMain));
    // A download or an empty answer ends a navigation too, and no other event says so while the old page still loads.
    events.on('requestFailed', ({ id }, { canceled }) => changed(!!canceled && id === this.#navigation?.loaderId));
    session.on('Page.domContentEventFired', () => events.emit('domContentLoaded'));
    session.on('Page.javascriptDialogOpening', (event) => {
      this.dialog = { type: event.type, message: event.message };
      this.defaultPrompt = event.defaultPrompt;
      this.interrupt();
      changed(false);
      events.emit('dialogOpened', event);
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      const stayed = this.dialog?.type === 'beforeunload' && !result;
      this.dialog = undefined;
      changed(stayed);
      events.emit('dialogClosed');
    });
    session.on('Inspector.targetCrashed', () => {
      this.crashed = true;
      this.interrupt();
      changed(true);
      events.emit('crashed');
    });
    session.on('Inspector.targetReloadedAfterCrash', () => {
      this.crashed = false;
    });
    session.on('gone', () => changed(true));
  }
}
