import { awakeNow } from '../../../core/time.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Tab } from './tab.ts';
import type { AttachedPage } from './target-watcher.ts';
import type { Windows } from './windows.ts';

const FRESH_MS = 1000;

/** Finds the opener of a tab from a click with a modifier key. Chrome names none, but the page requests the tab first. */
export class NewTabRequests {
  #requests: { tab: Tab; at: number }[] = [];
  readonly #windows: Windows;

  constructor(windows: Windows) {
    this.#windows = windows;
  }

  follow(tab: Tab): void {
    tab.events.on('navigationRequested', ({ disposition }) => {
      if (disposition !== 'newTab' && disposition !== 'newWindow') return;
      this.#requests = [...this.#fresh(), { tab, at: awakeNow() }];
    });
  }

  /** Whether a page has opened in the window of a tab that has just requested one. */
  async expects(targetId: string): Promise<boolean> {
    const requesters = this.#fresh().map(({ tab }) => tab.targetId);
    if (requesters.length === 0) return false;
    const [window, ...others] = await this.#windows.idsOf([targetId, ...requesters]);
    return window !== undefined && others.includes(window);
  }

  /** The tab that requested this page, if that is beyond doubt: a wrong guess would give one lane another's tab. */
  async openerOf({ session, info }: AttachedPage): Promise<Tab | undefined> {
    // The new page has no address yet, but its history says whether a link or the person opened it.
    const history = this.#fresh().length > 0 && (await session.send('Page.getNavigationHistory').catch(ignoreClosed));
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
