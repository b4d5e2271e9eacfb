import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';

/** How long a new window is given to take the focus, and the person's tab to get it back. */
const TAKE_MS = 500;
const RETURN_MS = 2000;
/** On a busy machine a window can come this long after its tab. */
const WARY_MS = 5000;

interface Needs {
  tabs: Tabs;
  isForeign(tab: Tab): boolean;
  raise(): void;
  /** Puts other lanes' windows away, and says whether one was up. */
  stow(): Promise<boolean>;
  /** While covered, the viewer keeps its last picture and holds back its input. */
  cover(covered: boolean): void;
}

/** Chrome puts any new popup in front. This puts the person's tab back, before they can see or type into another lane's. */
export class KeepInFront {
  readonly #needs: Needs;
  #waryUntil = 0;
  #uncovering?: NodeJS.Timeout;

  constructor(needs: Needs, signal: AbortSignal) {
    this.#needs = needs;
    const { tabs } = needs;
    for (const tab of tabs.all()) this.#watch(tab);
    tabs.on('opened', this.#opened);
    signal.addEventListener('abort', () => {
      tabs.off('opened', this.#opened);
      for (const { session } of tabs.all()) session.off('Page.windowOpen', this.#brace);
      clearTimeout(this.#uncovering);
    });
  }

  /** The person's page has gained or lost the focus. */
  focus(has: boolean): void {
    const wary = performance.now() < this.#waryUntil;
    if (wary && has) this.#uncover();
    else if (wary) this.#reclaim();
    else if (!has)
      void this.#needs.stow().then((wasUp) => {
        if (!wasUp) return;
        this.#beWary();
        this.#reclaim();
      });
  }

  #watch(tab: Tab): void {
    // This comes before the window does.
    if (this.#needs.isForeign(tab)) tab.session.on('Page.windowOpen', this.#brace);
  }

  readonly #opened = (tab: Tab): void => {
    this.#watch(tab);
    if (!this.#needs.isForeign(tab)) return;
    const ownWindow = !this.#needs.tabs.all().some((other) => other !== tab && other.context === tab.context);
    if (!tab.opener && !ownWindow) return;
    this.#brace();
    // If the person is in Chrome's own bar, their page has no focus to lose, and reports nothing.
    this.#coverFor(TAKE_MS, () => {
      this.#needs.raise();
      this.#uncover();
    });
    tab.closed.then(() => this.#beWary(), alreadyGone);
  };

  readonly #brace = (): void => {
    this.#beWary();
    this.#coverFor(TAKE_MS);
  };

  #beWary(): void {
    this.#waryUntil = performance.now() + WARY_MS;
  }

  #reclaim(): void {
    this.#coverFor(RETURN_MS);
    this.#needs.raise();
  }

  #coverFor(ms: number, then = () => this.#uncover()): void {
    clearTimeout(this.#uncovering);
    this.#uncovering = setTimeout(then, ms);
    this.#needs.cover(true);
  }

  #uncover(): void {
    clearTimeout(this.#uncovering);
    this.#needs.cover(false);
  }
}
