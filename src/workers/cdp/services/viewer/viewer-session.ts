import { EventEmitter, setMaxListeners } from 'node:events';
import type { Channel } from '../../../../core/channel.ts';
import { messageOf } from '../../../../core/fault.ts';
import type { Point, ScreenCommand, ScreenRequest, ScreenUpdate, TabUpdate } from '../../../../core/viewer/screen.ts';
import type { Browser } from '../../browser.ts';
import type { Tab } from '../../targets/tab.ts';
import { giveFiles } from './files.ts';
import { ShownTab } from './shown-tab.ts';
import { ViewerTabSession } from './viewer-tab-session.ts';

/** One viewer's place at the browser: the tab that it shows, with that tab's escort. Both kinds of screen have one. */
export class ViewerSession extends EventEmitter<{
  tabSession: [ViewerTabSession | undefined];
  focus: [has: boolean];
  marker: [];
}> {
  readonly browser: Browser;
  readonly request: ScreenRequest;
  readonly stage: ShownTab;
  readonly tell: (news: ScreenUpdate) => void;
  readonly #left = new AbortController();
  readonly #tabSessions = new Map<Tab, { tabSession: ViewerTabSession; done: AbortController }>();

  constructor(browser: Browser, request: ScreenRequest, channel: Channel<ScreenCommand, ScreenUpdate>) {
    super();
    setMaxListeners(0, this.signal);
    this.browser = browser;
    this.request = request;
    this.tell = channel.send;
    this.stage = new ShownTab(browser.tabs, request, channel.send);
    this.stage.on('shown', () => this.#follow());
    browser.tabs.on('opened', this.#holdPopup);
    channel.onClose(() => {
      browser.tabs.off('opened', this.#holdPopup);
      this.stage.close();
      this.#left.abort();
      for (const tab of [...this.#tabSessions.keys()]) this.#dismiss(tab);
    });
    this.#follow();
  }

  /** Aborts when the viewer has gone. */
  get signal(): AbortSignal {
    return this.#left.signal;
  }

  get tabSession(): ViewerTabSession | undefined {
    return this.stage.shown && this.#tabSessions.get(this.stage.shown)?.tabSession;
  }

  answer({ id, values }: Extract<ScreenCommand, { type: 'answer' }>): void {
    const questions = this.tabSession?.questions;
    // The answer to a chooser is a list of paths, and those never come from a viewer.
    if (questions?.newest?.id === id) questions.answer(id, questions.newest.kind === 'files' ? undefined : values);
  }

  /** `at` is where they were dropped, in the page. */
  async give(paths: string[], at: Point | undefined): Promise<void> {
    const { tabSession } = this;
    const failed = (error: unknown) => `The page did not take the file (${messageOf(error)}). Try again.`;
    const refusal = tabSession
      ? await giveFiles(tabSession, paths, at).catch(failed)
      : 'No tab is open to take a file.';
    this.tell({ type: 'given', refusal });
  }

  #follow(): void {
    const { shown } = this.stage;
    // In a handoff, a tab behind its popup keeps its size and its questions. Otherwise it goes back to its agent.
    for (const tab of [...this.#tabSessions.keys()]) {
      if (tab !== shown && (tab.session.ended || tab.lane !== this.request.lane)) this.#dismiss(tab);
    }
    // The real window has the person's own files, clipboard and size.
    if (shown && !this.#tabSessions.has(shown) && this.request.kind !== 'window') this.#engage(shown);
    this.tell({ type: 'question', question: this.tabSession?.questions.newest });
    this.emit('tabSession', this.tabSession);
  }

  #engage(tab: Tab): void {
    const done = new AbortController();
    const tabSession = ViewerTabSession.join(this.browser, tab, this.request.kind, done.signal);
    this.#tabSessions.set(tab, { tabSession, done });
    const news = (news: TabUpdate) => tabSession === this.tabSession && this.tell(news);
    const focus = (has: boolean) => tabSession === this.tabSession && this.emit('focus', has);
    const marker = () => this.emit('marker');
    tabSession.on('news', news).on('focus', focus).on('marker', marker);
    done.signal.addEventListener('abort', () => tabSession.off('news', news).off('focus', focus).off('marker', marker));
  }

  #dismiss(tab: Tab): void {
    this.#tabSessions.get(tab)?.tabSession.unfit(this);
    this.#tabSessions.get(tab)?.done.abort();
    this.#tabSessions.delete(tab);
  }

  /** A popup's very first request may ask for a password. */
  readonly #holdPopup = (tab: Tab, hold: (ready: Promise<unknown>) => void): void => {
    if (this.tabSession?.tab === tab) hold(this.tabSession.ready);
  };
}
