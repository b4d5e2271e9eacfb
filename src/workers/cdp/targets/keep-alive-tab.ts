import { alreadyGone } from '../../../core/with-timeout.ts';
import type { AttachedPage, TargetWatcher } from './target-watcher.ts';

const BLANK = /^(about:blank|chrome:\/\/new-?tab.*)?$/;
/** A new renderer would compete with the first page of the tab that was given away. */
const RESPITE_MS = 1000;

/** Chrome exits with its last tab, so one stays open that belongs to nobody. If a person uses it, it is theirs. */
export class KeepAliveTab {
  page?: AttachedPage;
  /** The page that was given away, until it has a successor. */
  given?: AttachedPage;
  #successor?: Promise<void>;
  readonly #arrivals: TargetWatcher;
  readonly #onUsed: (page: AttachedPage) => void;

  constructor(arrivals: TargetWatcher, onUsed: (page: AttachedPage) => void) {
    this.#arrivals = arrivals;
    this.#onUsed = onUsed;
  }

  /** Takes a blank page that nobody opened, if it has none yet, and says whether it did. */
  takes(page: AttachedPage): boolean {
    const wanted = !this.page && !this.given && !page.info.openerId && BLANK.test(page.info.url);
    if (wanted) this.#keep(page);
    return wanted;
  }

  async open(): Promise<void> {
    this.#keep(await this.#arrivals.create());
  }

  /** Gives up the page, which is ready long before a new one would be. */
  giveAway(): AttachedPage | undefined {
    if (!this.page) return undefined;
    [this.given, this.page, this.#successor] = [this.page, undefined, undefined];
    setTimeout(() => this.catchUp(), RESPITE_MS);
    return this.given;
  }

  /** Replaces a page that was given away, if that is still to do. */
  async catchUp(): Promise<void> {
    if (this.given) this.#successor ??= this.open().catch(alreadyGone);
    await this.#successor;
  }

  #keep(page: AttachedPage): void {
    const { session } = page;
    [this.page, this.given] = [page, undefined];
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
