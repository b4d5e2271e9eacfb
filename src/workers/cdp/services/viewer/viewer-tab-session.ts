import { DisposableStack, Emitter } from '../../../../core/emitter.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { Question } from '../../../../core/viewer/question.ts';
import type { ScreenKind, ScreenSize, TabUpdate } from '../../../../core/viewer/screen.ts';
import type { ViewerReport } from '../../../../injected/viewer/subscription.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';
import type { BrowserDialogs } from '../browser-dialogs/browser-dialogs.ts';
import type { Lanes } from '../lanes/lanes.ts';
import { askForFiles } from './files.ts';
import { askHttpAuthentication } from './http-authentication.ts';
import { askDialogs, Questions, type Settle } from './questions.ts';
import { ViewerPointer } from './viewer-pointer.ts';
import { ViewerScripts } from './viewer-scripts.ts';
import type { ViewportPinner } from './viewport-pinner.ts';

const REDRAW_MS = 2000;

export interface TabSessionDependencies {
  browserTarget: BrowserTarget;
  dialogs: BrowserDialogs;
  lanes: Lanes;
  pinner: ViewportPinner;
  /** The sessions that are in use, so that the viewers of one tab can share one. */
  tabSessions: Map<Tab, ViewerTabSession>;
}

/** What a tab says of the input that reaches it from the display. */
export interface DisplayEvents {
  /** The focus may have moved into the page or out of it. */
  focus: [];
  press: [];
  marker: [];
}

/**
 * All that a tab deps while a person is in it, shared by its viewers. What it changes in the tab goes through a CDP
 * session of its own, so that Chrome undoes it when the last viewer leaves.
 */
export class ViewerTabSession extends Emitter<{ update: [TabUpdate] } & DisplayEvents> {
  readonly tab: Tab;
  readonly session: Promise<Session>;
  readonly pointer: Promise<ViewerPointer>;
  /** Settles once a request for HTTP authentication would be put to the person. */
  readonly ready: Promise<unknown>;
  readonly scripts: ViewerScripts;
  readonly questions: Questions = new Questions(() =>
    this.emit('update', { type: 'question', question: this.questions.newest }),
  );
  /** How many resizes the page has yet to redraw for. */
  resizes = 0;
  /** Settles when it has redrawn for the latest. */
  redrawn?: Promise<unknown>;
  readonly #dependencies: TabSessionDependencies;
  readonly #subscriptions = new DisposableStack();
  #viewers = 0;
  #screencast = false;
  #fitted?: { size: ScreenSize; phone: boolean; viewer: object };

  /** Gives the tab's session, which one viewer then uses until `subscriptions` is disposed. */
  static join(dependencies: TabSessionDependencies, tab: Tab, kind: ScreenKind, subscriptions: DisposableStack) {
    const tabSession = dependencies.tabSessions.get(tab) ?? new ViewerTabSession(dependencies, tab);
    tabSession.#viewers++;
    if (kind === 'screencast') tabSession.#prepareForScreencast();
    subscriptions.defer(() => --tabSession.#viewers === 0 && tabSession.#subscriptions.dispose());
    return tabSession;
  }

  private constructor(dependencies: TabSessionDependencies, tab: Tab) {
    super();
    this.tab = tab;
    this.#dependencies = dependencies;
    this.session = tab.openSession();
    this.pointer = this.session.then((session) => new ViewerPointer(session));
    this.ready = this.pointer
      .then(async () => askHttpAuthentication(await this.session, this.questions))
      .catch(ignoreClosed);
    this.scripts = new ViewerScripts(tab, this.#subscriptions, (injected, id) => this.#join(injected, id));
    const isObsolete = ({ kind }: Question) => kind !== tab.dialog?.type;
    dependencies.tabSessions.set(tab, this);
    dependencies.dialogs.allow(this, (each) => each === tab);
    this.#subscriptions.defer(
      () => dependencies.dialogs.prevent(this),
      () => dependencies.tabSessions.delete(tab),
      () => this.session.then(release, ignoreClosed),
      ...askForFiles(this),
      tab.events.on('dialogOpened', () => this.emit('focus')),
      tab.events.on('dialogClosed', () => this.emit('focus')),
      tab.events.on('frameNavigated', ({ isMain }) => isMain && this.questions.withdraw(isObsolete)),
    );
  }

  /** Chrome has one clipboard, so on a hosted server it may hold what another key copied. */
  get mayReadClipboard(): boolean {
    return !this.#dependencies.lanes.find(this.tab.lane)?.tenant;
  }

  /** Asks on behalf of a control in a frame. The person can use only one at a time. */
  ask(question: Question, frameId: string, settle: Settle): void {
    this.questions.withdraw(({ kind }) => kind === 'options' || kind === 'value' || kind === 'files');
    this.questions.ask(question, this.tab.frames.get(frameId)?.url ?? '', settle);
  }

  /** Gives the tab a viewer's screen size. If several viewers ask, the last one wins. */
  fit(viewer: object, size: ScreenSize, phone: boolean): Promise<void> {
    this.#fitted = { viewer, size, phone };
    return this.refit();
  }

  /** Sets that size again, because Chrome resizes a tab's view with its window, whatever it emulates. */
  async refit(): Promise<void> {
    const fitted = this.#fitted;
    if (!fitted) return;
    const session = await this.session;
    // A page that is busy or in a dialog cannot redraw, so it keeps its size until it is free.
    await pageAnswers(session);
    if (fitted !== this.#fitted) return;
    this.resizes++;
    const redrawn = emulateScreen(session, fitted.size, fitted.phone)
      .then(() => this.tab.injectedInMain())
      .then((main) => main.call('afterDrawing'));
    this.redrawn = withTimeout(REDRAW_MS, redrawn.catch(ignoreInterrupted));
    await this.redrawn;
    this.resizes--;
  }

  unfit(viewer: object): void {
    if (this.#fitted?.viewer !== viewer) return;
    this.#fitted = undefined;
    this.session.then((session) => {
      restoreScreen(this.tab, session);
      void this.#dependencies.pinner.restoreSize(this.tab);
    }, ignoreClosed);
  }

  async paste(text: string): Promise<void> {
    const taken = await this.scripts.askAll((injected) => injected.call('offerPaste', text));
    if (!taken.includes(true)) await this.tab.session.send('Input.insertText', { text });
  }

  /** A screencast shows only the page, so the viewer has to show dialogs and pickers in Chrome's place. */
  #prepareForScreencast(): void {
    if (this.#screencast) return;
    this.#screencast = true;
    this.#subscriptions.defer(...askDialogs(this.tab, this.questions));
    void this.scripts.askAll((injected) => injected.call('joinScreencast', this.scripts.id));
  }

  #join(injected: InjectedScript, id: number): void {
    injected.queue('joinViewer', id);
    if (this.#screencast) injected.queue('joinScreencast', id);
    injected.longPoll('nextViewerReports', [id], (reports) => {
      for (const report of reports) this.#onReport(injected, report);
      return reports.length > 0;
    });
  }

  #onReport(injected: InjectedScript, report: ViewerReport): void {
    if (report.type === 'marker' || report.type === 'focus' || report.type === 'press') this.emit(report.type);
    else if (report.type === 'copied') this.#passCopy(report.text).catch(ignoreClosed);
    else if (report.type !== 'question') this.emit('update', report);
    else this.ask(report.question, injected.frame.id, (answer) => answer && injected.call('answerPicker', answer));
  }

  async #passCopy(known: string | undefined): Promise<void> {
    const text = known ?? (this.mayReadClipboard && (await this.#dependencies.browserTarget.readClipboard()));
    if (text) this.emit('update', { type: 'copied', text });
  }
}

/** A session that is detached drops what it has not yet passed to the page, so the page is first made to answer. */
function release(session: Session): void {
  session.post('Fetch.disable');
  void pageAnswers(session).then(() => session.detach());
}

/** Unlike `Tab.ping`, this has no deadline, because a person may leave a dialog open for minutes. */
function pageAnswers(session: Session): Promise<unknown> {
  return new Promise((resolve) => session.relay('Runtime.evaluate', { expression: '0' }, resolve));
}

/** Emulates a screen. A screencast ignores the emulated density, so the page is drawn larger, in a larger view. */
function emulateScreen(session: Session, { width, height, scale }: ScreenSize, mobile: boolean) {
  const screen = { width, height, mobile, deviceScaleFactor: scale };
  return Promise.all([
    // The first override makes Chrome remember the view's size, to which it returns later.
    !session.emulatedScreen && session.send('Emulation.setDeviceMetricsOverride', screen),
    session.send('Emulation.setDeviceMetricsOverride', { ...screen, scale, dontSetVisibleSize: true }),
    session.send('Emulation.setVisibleSize', { width: Math.round(width * scale), height: Math.round(height * scale) }),
  ]);
}

/** Undoes `emulateScreen`, and brings back a screen that the lane had asked for. */
function restoreScreen(tab: Tab, session: Session): void {
  if (!session.emulatedScreen) return;
  session.post('Emulation.clearDeviceMetricsOverride');
  for (const other of tab.pageSessions())
    if (other.emulatedScreen) other.post('Emulation.setDeviceMetricsOverride', other.emulatedScreen);
}
