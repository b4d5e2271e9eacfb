import { EventEmitter } from 'node:events';
import type { Question } from '../../../../core/viewer/question.ts';
import type { ScreenKind, ScreenSize, TabUpdate } from '../../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Report } from '../../../../injected/viewer/report.ts';
import type { Browser } from '../../browser.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import { askDialogs } from './dialogs.ts';
import { askForFiles } from './files.ts';
import { askSignIns } from './http-authentication.ts';
import { Questions } from './questions.ts';
import { readClipboard } from './read-clipboard.ts';
import { type ViewerScript, ViewerScripts } from './viewer-scripts.ts';
import { emulateScreen, restoreScreen } from './viewport.ts';
import { ViewportPinner } from './viewport-pinner.ts';

const tabSessions = new WeakMap<Tab, ViewerTabSession>();

/**
 * All that a tab needs while a person is in it, shared by its viewers. It works through a session of its own, so that
 * everything ends with the last of them.
 */
export class ViewerTabSession extends EventEmitter<{ news: [TabUpdate]; focus: [has: boolean]; marker: [] }> {
  readonly tab: Tab;
  readonly session: Promise<Session>;
  /** Settles when the tab may load something, and its challenges would be caught. */
  readonly ready: Promise<unknown>;
  readonly scripts: ViewerScripts;
  readonly questions: Questions = new Questions(() =>
    this.emit('news', { type: 'question', question: this.questions.newest }),
  );
  readonly #browser: Browser;
  readonly #ended = new AbortController();
  #viewers = 0;
  #casting = false;
  #fitted?: { size: ScreenSize; phone: boolean; viewer: object };

  /** The tab's escort, until `signal` aborts. */
  static join(browser: Browser, tab: Tab, kind: ScreenKind, signal: AbortSignal): ViewerTabSession {
    const tabSession = tabSessions.get(tab) ?? new ViewerTabSession(browser, tab);
    tabSessions.set(tab, tabSession);
    tabSession.#viewers++;
    if (kind === 'screencast') tabSession.#cast();
    signal.addEventListener('abort', () => --tabSession.#viewers === 0 && tabSession.#end());
    return tabSession;
  }

  private constructor(browser: Browser, tab: Tab) {
    super();
    this.setMaxListeners(0);
    this.tab = tab;
    this.#browser = browser;
    const { connection } = browser;
    this.scripts = new ViewerScripts(connection, {
      session: (session) => askForFiles(session, this),
      script: (script) => this.#welcome(script),
    });
    this.session = connection.attach(tab.targetId);
    this.ready = this.session.then((session) => this.#begin(session)).catch(alreadyGone);
  }

  /** Chrome has one clipboard, so on a hosted server it may hold what another key copied. */
  get mayReadClipboard(): boolean {
    return !this.#browser.lanes.get(this.tab.lane)?.tenant;
  }

  /** Asks on behalf of a control in a frame. The person can use only one at a time. */
  pose(question: Question, frameId: string, settle: Parameters<Questions['pose']>[2]): void {
    this.questions.withdraw(({ kind }) => kind === 'options' || kind === 'value' || kind === 'files');
    this.questions.pose(question, this.tab.frames.get(frameId)?.url ?? '', settle);
  }

  /** The viewer that asked last has its way. */
  fit(viewer: object, size: ScreenSize, phone: boolean): void {
    this.#fitted = { viewer, size, phone };
    this.refit();
  }

  /** A tab's view is resized with its window, whatever it emulates. */
  refit(): void {
    const fitted = this.#fitted;
    if (fitted) this.session.then((session) => emulateScreen(session, fitted.size, fitted.phone)).catch(alreadyGone);
  }

  unfit(viewer: object): void {
    if (this.#fitted?.viewer !== viewer) return;
    this.#fitted = undefined;
    this.session.then((session) => {
      restoreScreen(this.#browser.connection, session);
      void ViewportPinner.of(this.#browser).settle(this.tab);
    }, alreadyGone);
  }

  async paste(text: string): Promise<void> {
    const taken = await Promise.all(this.scripts.all().map((each) => each.call('takesPaste', text)));
    if (!taken.includes(true)) await this.tab.session.send('Input.insertText', { text });
  }

  #begin(session: Session): Promise<void> {
    const forget = ({ kind }: Question) => !this.tab.dialog || kind !== this.tab.dialog.type;
    session.on('Page.frameNavigated', ({ frame }) => frame.id === this.tab.targetId && this.questions.withdraw(forget));
    this.scripts.follow(session);
    return askSignIns(session, this.questions);
  }

  #cast(): void {
    if (this.#casting) return;
    this.#casting = true;
    askDialogs(this.tab, this.questions, this.#ended.signal);
    for (const script of this.scripts.all()) void script.call('joinScreencast');
  }

  #welcome(script: ViewerScript): void {
    if (this.#ended.signal.aborted) return;
    void script.call('join');
    if (this.#casting) void script.call('joinScreencast');
    script.listen((report) => this.#hear(script, report));
  }

  #hear(script: ViewerScript, report: Report): void {
    if (report.type === 'marker') this.emit('marker');
    else if (report.type === 'focus') this.emit('focus', report.has);
    else if (report.type === 'copied') this.#passCopy(report.text).catch(alreadyGone);
    else if (report.type !== 'question') this.emit('news', report);
    else this.pose(report.question, script.frameId, (answer) => answer && script.call('choose', answer[0] ?? ''));
  }

  async #passCopy(known: string | undefined): Promise<void> {
    const text = known ?? (this.mayReadClipboard && (await readClipboard(this.#browser.connection)));
    if (text) this.emit('news', { type: 'copied', text });
  }

  #end(): void {
    tabSessions.delete(this.tab);
    this.#ended.abort();
    this.session.then((session) => {
      this.scripts.leave(session);
      session.send('Fetch.disable').catch(alreadyGone);
    }, alreadyGone);
  }
}
