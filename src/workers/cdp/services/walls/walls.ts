import { DisposableStack } from '../../../../core/emitter.ts';
import { awakeNow, withTimeout } from '../../../../core/time.ts';
import type { WallCheck } from '../../../../core/walls/blocked.ts';
import { loginOdds } from '../../../../core/walls/sign-in.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { classify, wallsOn } from './classify.ts';
import { measure, type Reading } from './measure.ts';
import { NavigationHistory } from './navigation-history.ts';

/** How long a check waits for a page to arrive and answer. */
const PATIENCE_MS = 2000;
/** How long a new document is given to load the frames that may be a wall. */
const LOADING_MS = 1000;
/** The longest pause between two tries, if the page gives no sign sooner. */
const RETRY_MS = 100;

/** Measures one tab for the signs of a wall. */
export class WallSensor {
  readonly tab: Tab;
  readonly history: NavigationHistory;
  /** The latest measurement, even if the tab has moved on since. */
  latest?: { page: Reading; moves: number };
  readonly #headless: boolean;
  /** The measurement that a stuck page has not answered. No other is started meanwhile. */
  #unanswered?: Promise<unknown>;

  constructor(tab: Tab, headless: boolean, opener?: WallSensor) {
    this.tab = tab;
    this.#headless = headless;
    this.history = new NavigationHistory(tab, opener?.history);
    for (const event of ['frameNavigated', 'documentOpened'] as const)
      tab.events.on(event, ({ isMain }: FrameEvent) => isMain && this.#enterDocument());
  }

  async check(): Promise<WallCheck> {
    const deadline = awakeNow() + PATIENCE_MS;
    while (!this.#stopped && awakeNow() < deadline) {
      const page = await this.read({ ms: deadline - awakeNow() });
      if (page) {
        const blocked = classify(page, this.#headless);
        if (blocked) return { wallChecked: true, blocked };
        const waitUntil = Math.min(this.history.arrivedAt + LOADING_MS, deadline - 2 * RETRY_MS);
        // A document that is still loading may yet bring a wall.
        if (page.readyState === 'complete' || awakeNow() > waitUntil)
          return { wallChecked: page.readyState !== 'loading' };
      }
      if (!this.#stopped) await this.#progress();
    }
    return { wallChecked: false };
  }

  /** Takes one measurement. There is none if the page is stuck or is being replaced. */
  async read({ ms = PATIENCE_MS, anyLogin = false, withSession = false } = {}): Promise<Reading | undefined> {
    const { tab, history } = this;
    const { main } = tab.frames;
    if (!main || this.#stopped || history.leaving || this.#unanswered) return undefined;
    const { moves } = history;
    const visit = history.visit();
    const odds = loginOdds(visit);
    const assumed = anyLogin && odds === 'none' ? 'possible' : odds;
    const page = await this.#within(ms, measure(tab, main, visit, assumed, withSession));
    if (page) this.latest = { page, moves };
    if (!page || history.leaving || history.moves !== moves) return undefined;
    history.signingIn = wallsOn(page).some(({ kind }) => kind === 'login');
    return page;
  }

  get #stopped(): boolean {
    return !!this.tab.dialog || this.tab.crashed || this.tab.session.ended;
  }

  async #within(ms: number, measuring: Promise<Reading>): Promise<Reading | undefined> {
    const answer = this.tab
      .interruptible(measuring)
      .catch(ignoreInterrupted)
      .then((page) => {
        if (this.#unanswered === answer) this.#unanswered = undefined;
        return { page };
      });
    const outcome = await withTimeout(ms, answer);
    if (!outcome) this.#unanswered = answer;
    return outcome?.page;
  }

  /** Waits until the page has loaded further, but not for long. */
  async #progress(): Promise<void> {
    const subscriptions = new DisposableStack();
    const progressed = new Promise<void>((resolve) => {
      for (const event of ['frameNavigated', 'domContentLoaded', 'frameStoppedLoading'] as const)
        subscriptions.defer(this.tab.events.on(event, () => resolve()));
    });
    await withTimeout(RETRY_MS, progressed).finally(subscriptions.dispose);
  }

  #enterDocument(): void {
    this.#unanswered = undefined;
    const onInput = () => {
      this.history.noteInput();
      return true;
    };
    this.tab.injectedInMain().then((injected) => injected.longPoll('nextInput', [], onInput), ignoreInterrupted);
  }
}

/** Gives each tab a wall sensor from the moment that it opens, because a wall is judged partly by how a page was reached. */
export class Walls {
  readonly #sensors = new WeakMap<Tab, WallSensor>();
  readonly #headless: boolean;

  constructor(tabs: Tabs, headless: boolean) {
    this.#headless = headless;
    tabs.on('opened', (tab) => this.of(tab));
  }

  of(tab: Tab): WallSensor {
    const sensor = this.#sensors.get(tab) ?? new WallSensor(tab, this.#headless, tab.opener && this.of(tab.opener));
    this.#sensors.set(tab, sensor);
    return sensor;
  }
}
