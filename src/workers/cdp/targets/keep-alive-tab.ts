import { ignoreClosed, ignoreRefused } from '../connection/errors.ts';
import type { AttachedPage, TargetWatcher } from './target-watcher.ts';

const BLANK = /^(about:blank|chrome:\/\/new-?tab.*)?$/;
/** Starting another renderer at once would slow the first page of the lane that took the tab. */
const REPLACE_AFTER_MS = 1000;

/** Chrome exits with its last tab, so this one stays open and belongs to no lane. If a person uses it, it is theirs. */
export class KeepAliveTab {
  page?: AttachedPage;
  /** The page that a lane has taken, until it has been replaced. */
  taken?: AttachedPage;
  #replacing?: Promise<void>;
  readonly #watcher: TargetWatcher;
  readonly #onUsed: (page: AttachedPage) => void;

  constructor(watcher: TargetWatcher, onUsed: (page: AttachedPage) => void) {
    this.#watcher = watcher;
    this.#onUsed = onUsed;
  }

  /** Uses a blank page that nobody opened, if there is no keep-alive tab yet. Says whether it did. */
  adopt(page: AttachedPage): boolean {
    const wanted = !this.page && !this.taken && !page.info.openerId && BLANK.test(page.info.url);
    if (wanted) this.#use(page);
    return wanted;
  }

  async open(background = true): Promise<void> {
    this.#use(await this.#watcher.create(undefined, background));
  }

  /** Hands the page to a lane, because it is ready long before a new one would be. */
  take(): AttachedPage | undefined {
    if (!this.page) return undefined;
    [this.taken, this.page, this.#replacing] = [this.page, undefined, undefined];
    setTimeout(() => this.replaceTaken(), REPLACE_AFTER_MS);
    return this.taken;
  }

  async replaceTaken(): Promise<void> {
    if (this.taken) this.#replacing ??= this.open().catch(ignoreRefused).catch(ignoreClosed);
    await this.#replacing;
  }

  #use(page: AttachedPage): void {
    const { session } = page;
    [this.page, this.taken] = [page, undefined];
    const replace = () => {
      if (this.page !== page) return;
      this.page = undefined;
      // The tab also closes when Chrome exits, and Chrome then refuses to open another.
      this.open().catch(ignoreRefused);
    };
    session.once('gone', replace);
    session.on('Page.frameNavigated', ({ frame }) => {
      if (this.page !== page || frame.url === 'about:blank') return;
      replace();
      this.#onUsed(page);
    });
    session.post('Page.enable');
    session.post('Runtime.runIfWaitingForDebugger');
  }
}
