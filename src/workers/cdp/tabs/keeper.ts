import { alreadyGone } from '../../../core/within.ts';
import type { Arrival, Arrivals } from './arrivals.ts';

const BLANK = /^(about:blank|chrome:\/\/new-?tab.*)?$/;

/** Chrome exits with its last tab, so one stays open that belongs to nobody. If a person uses it, it is theirs. */
export class Keeper {
  page?: Arrival;
  readonly #arrivals: Arrivals;
  readonly #onUsed: (page: Arrival) => void;

  constructor(arrivals: Arrivals, onUsed: (page: Arrival) => void) {
    this.#arrivals = arrivals;
    this.#onUsed = onUsed;
  }

  /** Takes a blank page that nobody opened, if it has none yet, and says whether it did. */
  takes(page: Arrival): boolean {
    const wanted = !this.page && !page.info.openerId && BLANK.test(page.info.url);
    if (wanted) this.#keep(page);
    return wanted;
  }

  async open(): Promise<void> {
    this.#keep(await this.#arrivals.create());
  }

  #keep(page: Arrival): void {
    const { session } = page;
    this.page = page;
    const replace = () => {
      if (this.page !== page) return;
      this.page = undefined;
      this.open().catch(alreadyGone);
    };
    session.once('gone', replace);
    session.on('Page.frameNavigated', ({ frame }) => {
      if (this.page !== page || frame.url === 'about:blank') return;
      replace();
      this.#onUsed(page);
    });
    session.send('Page.enable').catch(alreadyGone);
    session.send('Runtime.runIfWaitingForDebugger').catch(alreadyGone);
  }
}
