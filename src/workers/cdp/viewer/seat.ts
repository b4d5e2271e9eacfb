import { EventEmitter, setMaxListeners } from 'node:events';
import type { Channel } from '../../../core/channel.ts';
import { messageOf } from '../../../core/fault.ts';
import type { Point, ScreenCommand, ScreenNews, ScreenRequest, TabNews } from '../../../core/viewer/screen.ts';
import type { Browser } from '../browser.ts';
import type { Tab } from '../tabs/tab.ts';
import { Escort } from './escort.ts';
import { giveFiles } from './files.ts';
import { Stage } from './stage.ts';

/** One viewer's place at the browser: the tab that it shows, with that tab's escort. Both kinds of screen have one. */
export class Seat extends EventEmitter<{ escort: [Escort | undefined]; focus: [has: boolean]; marker: [] }> {
  readonly browser: Browser;
  readonly request: ScreenRequest;
  readonly stage: Stage;
  readonly tell: (news: ScreenNews) => void;
  readonly #left = new AbortController();
  readonly #escorts = new Map<Tab, { escort: Escort; done: AbortController }>();

  constructor(browser: Browser, request: ScreenRequest, channel: Channel<ScreenCommand, ScreenNews>) {
    super();
    setMaxListeners(0, this.signal);
    this.browser = browser;
    this.request = request;
    this.tell = channel.send;
    this.stage = new Stage(browser.tabs, request, channel.send);
    this.stage.on('shown', () => this.#follow());
    browser.tabs.on('opened', this.#holdPopup);
    channel.onClose(() => {
      browser.tabs.off('opened', this.#holdPopup);
      this.stage.close();
      this.#left.abort();
      for (const tab of [...this.#escorts.keys()]) this.#dismiss(tab);
    });
    this.#follow();
  }

  /** Aborts when the viewer has gone. */
  get signal(): AbortSignal {
    return this.#left.signal;
  }

  get escort(): Escort | undefined {
    return this.stage.shown && this.#escorts.get(this.stage.shown)?.escort;
  }

  answer({ id, values }: Extract<ScreenCommand, { type: 'answer' }>): void {
    const questions = this.escort?.questions;
    // The answer to a chooser is a list of paths, and those never come from a viewer.
    if (questions?.newest?.id === id) questions.answer(id, questions.newest.kind === 'files' ? undefined : values);
  }

  /** `at` is where they were dropped, in the page. */
  async give(paths: string[], at: Point | undefined): Promise<void> {
    const { escort } = this;
    const failed = (error: unknown) => `The page did not take the file (${messageOf(error)}). Try again.`;
    const refusal = escort ? await giveFiles(escort, paths, at).catch(failed) : 'No tab is open to take a file.';
    this.tell({ type: 'given', refusal });
  }

  #follow(): void {
    const { shown } = this.stage;
    // In a handoff, a tab behind its popup keeps its size and its questions. Otherwise it goes back to its agent.
    for (const tab of [...this.#escorts.keys()]) {
      if (tab !== shown && (tab.session.ended || tab.lane !== this.request.lane)) this.#dismiss(tab);
    }
    // The real window has the person's own files, clipboard and size.
    if (shown && !this.#escorts.has(shown) && this.request.kind !== 'window') this.#engage(shown);
    this.tell({ type: 'question', question: this.escort?.questions.newest });
    this.emit('escort', this.escort);
  }

  #engage(tab: Tab): void {
    const done = new AbortController();
    const escort = Escort.join(this.browser, tab, this.request.kind, done.signal);
    this.#escorts.set(tab, { escort, done });
    const news = (news: TabNews) => escort === this.escort && this.tell(news);
    const focus = (has: boolean) => escort === this.escort && this.emit('focus', has);
    const marker = () => this.emit('marker');
    escort.on('news', news).on('focus', focus).on('marker', marker);
    done.signal.addEventListener('abort', () => escort.off('news', news).off('focus', focus).off('marker', marker));
  }

  #dismiss(tab: Tab): void {
    this.#escorts.get(tab)?.escort.unfit(this);
    this.#escorts.get(tab)?.done.abort();
    this.#escorts.delete(tab);
  }

  /** A popup's very first request may ask for a password. */
  readonly #holdPopup = (tab: Tab, hold: (ready: Promise<unknown>) => void): void => {
    if (this.escort?.tab === tab) hold(this.escort.ready);
  };
}
