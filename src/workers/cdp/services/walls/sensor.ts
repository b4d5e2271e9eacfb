import { awakeNow } from '../../../../core/awake.ts';
import type { WallCheck } from '../../../../core/walls/blocked.ts';
import { loginOdds } from '../../../../core/walls/sign-in.ts';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Tab } from '../../targets/tab.ts';
import { classify, wallsOn } from './classify.ts';
import { measure, type Reading } from './measure.ts';
import { NavigationHistory } from './navigation-history.ts';
import { ProbeWorld } from './probe-world.ts';

/** How long a check waits for a page to arrive and answer. */
const PATIENCE_MS = 2000;
/** How long a new document is given to load the frames that may be a wall. */
const LOADING_MS = 1000;
/** The longest pause between two tries, if the page gives no sign sooner. */
const RETRY_MS = 100;
const PROGRESS = ['Page.frameNavigated', 'Page.domContentEventFired', 'Page.frameStoppedLoading'] as const;

type PageEvent = (typeof PROGRESS)[number] | 'Page.javascriptDialogOpening';

/** Measures one tab for the marks of a wall. */
export class WallSensor {
  readonly tab: Tab;
  readonly history: NavigationHistory;
  /** The latest measurement, even if the tab has moved on since. */
  latest?: { page: Reading; moves: number };
  /** A stuck page is asked once, however often it is checked. */
  #unanswered?: Promise<unknown>;

  constructor(tab: Tab) {
    this.tab = tab;
    this.history = new NavigationHistory(tab.session, tab.targetId, tab.opener?.walls.history);
    const arrived = ({ frame }: { frame: { id: string } }) => frame.id === tab.targetId && this.#enterDocument();
    tab.session.on('Page.frameNavigated', arrived);
    // Rewriting a document drops its listeners.
    tab.session.on('Page.documentOpened', arrived);
  }

  async check(headless: boolean): Promise<WallCheck> {
    const deadline = awakeNow() + PATIENCE_MS;
    while (!this.#halted && awakeNow() < deadline) {
      const page = await this.read({ ms: deadline - awakeNow() });
      if (page) {
        const blocked = classify(page, headless);
        if (blocked) return { wallChecked: true, blocked };
        const waitUntil = Math.min(this.history.arrivedAt + LOADING_MS, deadline - 2 * RETRY_MS);
        // Half a document with no wall in it proves nothing.
        if (page.readyState === 'complete' || awakeNow() > waitUntil)
          return { wallChecked: page.readyState !== 'loading' };
      }
      if (!this.#halted) await this.#race(RETRY_MS, PROGRESS);
    }
    return { wallChecked: false };
  }

  /** One measurement, or none if the page is stuck, is being replaced or fails the probe. */
  async read({ ms = PATIENCE_MS, anyLogin = false } = {}): Promise<Reading | undefined> {
    const { tab, history } = this;
    const main = tab.frames.get(tab.targetId);
    if (!main || this.#halted || history.leaving || this.#unanswered) return undefined;
    const { moves } = history;
    const visit = history.visit(main.url);
    const odds = loginOdds(visit);
    const measuring = measure(tab.frames, main, visit, anyLogin && odds === 'none' ? 'possible' : odds);
    const page = await this.#patiently(ms, measuring);
    if (page) this.latest = { page, moves };
    if (!page || history.leaving || history.moves !== moves) return undefined;
    history.signingIn = wallsOn(page).some(({ kind }) => kind === 'login');
    return page;
  }

  get #halted(): boolean {
    return this.tab.dialog !== undefined || this.tab.crashed;
  }

  async #patiently(ms: number, measuring: Promise<Reading>): Promise<Reading | undefined> {
    const answer = measuring.catch(alreadyGone).finally(() => {
      if (this.#unanswered === answer) this.#unanswered = undefined;
    });
    const outcome = await this.#race(
      ms,
      ['Page.javascriptDialogOpening'],
      answer.then((page) => ({ page })),
    );
    if (!outcome) this.#unanswered = answer;
    return outcome?.page;
  }

  /** The work's value, unless the time runs out or one of the events comes first. */
  async #race<Value>(ms: number, events: readonly PageEvent[], ...work: Promise<Value>[]): Promise<Value | undefined> {
    const { session } = this.tab;
    let wake = () => {};
    const woken = new Promise<undefined>((resolve) => {
      wake = () => resolve(undefined);
    });
    for (const event of events) session.on(event, wake);
    const value = await withTimeout(ms, Promise.race([woken, ...work]));
    for (const event of events) session.off(event, wake);
    return value;
  }

  #enterDocument(): void {
    this.#unanswered = undefined;
    const main = this.tab.frames.get(this.tab.targetId);
    if (main) ProbeWorld.of(main).then((world) => world.onInput(() => this.history.noteInput()), alreadyGone);
  }
}
