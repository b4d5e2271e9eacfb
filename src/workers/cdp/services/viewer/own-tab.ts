import type { Dispose } from '../../../../core/emitter.ts';
import { ORPHAN } from '../../../../core/tabs.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';

/** A viewer that reloads, or changes its kind of screen, is back within this time. */
const RETURN_MS = 3000;

/** The blank tab on which `pillion show` opens if the person has no tab yet. It is closed again if they never use it. */
export class OwnTab {
  readonly #tabs: Tabs;
  #opening?: Promise<Tab>;
  #blank?: Tab;
  #viewers = 0;
  #closing?: NodeJS.Timeout;

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
  }

  /** Keeps the tab open for one viewer. */
  keep(): Dispose {
    this.#viewers++;
    clearTimeout(this.#closing);
    return () => {
      if (--this.#viewers === 0) this.#closing = setTimeout(() => this.#closeIfBlank(), RETURN_MS);
    };
  }

  open(): Promise<Tab> {
    this.#opening ??= this.#tabs
      .open(ORPHAN)
      .then((tab) => (this.#blank = tab))
      .finally(() => (this.#opening = undefined));
    return this.#opening;
  }

  async #closeIfBlank(): Promise<void> {
    const tab = this.#blank;
    this.#blank = undefined;
    if (tab?.url === 'about:blank' && !tab.navigating && !tab.session.ended) await this.#tabs.close([tab]);
  }
}
