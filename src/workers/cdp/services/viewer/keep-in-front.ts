import type { DisposableStack } from '../../../../core/emitter.ts';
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
  minimiseOthers(): Promise<boolean>;
  /** While covered, the viewer keeps its last picture and holds back its input. */
  cover(covered: boolean): void;
}

/** Chrome puts any new popup in front. This puts the person's tab back, before they can see or type into another lane's. */
export class KeepInFront {
  readonly #needs: Needs;
  #waryUntil = 0;
  #uncovering?: NodeJS.Timeout;

  constructor(needs: Needs, subscriptions: DisposableStack) {
    this.#needs = needs;
    // A tab announces a popup before its window appears.
    const watch = (tab: Tab) => needs.isForeign(tab) && subscriptions.defer(tab.events.on('windowOpen', this.#brace));
    needs.tabs.all().forEach(watch);
    subscriptions.defer(needs.tabs.on('opened', watch), needs.tabs.on('opened', this.#opened), () =>
      clearTimeout(this.#uncovering),
    );
  }

  /** The person's page has gained or lost the focus. */
  focus(has: boolean): void {
    const wary = performance.now() < this.#waryUntil;
    if (wary && has) this.#uncover();
    else if (wary) this.#reclaim();
    else if (!has)
      void this.#needs.minimiseOthers().then((wasUp) => {
        if (!wasUp) return;
        this.#beWary();
        this.#reclaim();
      });
  }

  readonly #opened = (tab: Tab): void => {
    if (!this.#needs.isForeign(tab)) return;
    const ownWindow = !this.#needs.tabs.all().some((other) => other !== tab && other.context === tab.context);
    if (!tab.opener && !ownWindow) return;
    this.#brace();
    // If the person is in Chrome's own bar, their page has no focus to lose, and reports nothing.
    this.#coverFor(TAKE_MS, () => {
      this.#needs.raise();
      this.#uncover();
    });
    void tab.closed.then(() => this.#beWary());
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
