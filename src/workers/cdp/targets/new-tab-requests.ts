import { awakeNow } from '../../../core/awake.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';
import type { Tab } from './tab.ts';
import type { AttachedPage } from './target-watcher.ts';

const FRESH_MS = 1000;

/** A click with a modifier opens a tab that names no opener. Only the page's request for it says whose it is. */
export class NewTabRequests {
  #requests: { tab: Tab; at: number }[] = [];
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  follow(tab: Tab, session = tab.session): void {
    session.on('child', (child) => this.follow(tab, child));
    session.on('Page.frameRequestedNavigation', ({ disposition }) => {
      if (disposition !== 'newTab' && disposition !== 'newWindow') return;
      this.#requests = [...this.#fresh(), { tab, at: awakeNow() }];
    });
  }

  /** Whether a page has opened in the window of a tab that has just asked for one. */
  async expects(targetId: string): Promise<boolean> {
    const askers = this.#fresh().map(({ tab }) => tab.targetId);
    if (askers.length === 0) return false;
    const [window, ...others] = await this.#connection.windowIdsOf([targetId, ...askers]);
    return window !== undefined && others.includes(window);
  }

  /** The tab that asked for this page, if that is beyond doubt: a wrong guess would give one lane another's tab. */
  async claim({ session, info }: AttachedPage): Promise<Tab | undefined> {
    // The new page has no address yet, but it knows whether a link or the person's own hand opened it.
    const history = this.#fresh().length > 0 && (await session.send('Page.getNavigationHistory').catch(alreadyGone));
    if (!history || !['link', 'form_submit'].includes(history.entries[0]?.transitionType ?? '')) return undefined;
    const [first, ...others] = this.#fresh().filter(({ tab }) => tab.context === info.browserContextId);
    if (others.some(({ tab }) => tab.lane !== first?.tab.lane)) return undefined;
    this.#requests = this.#requests.filter((request) => request !== first);
    return first?.tab;
  }

  #fresh() {
    return this.#requests.filter(({ at }) => awakeNow() - at < FRESH_MS);
  }
}
