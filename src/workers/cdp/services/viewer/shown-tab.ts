import { EventEmitter } from 'node:events';
import { type LaneId, ORPHAN, type TabId } from '../../../../core/tabs.ts';
import { clip } from '../../../../core/text.ts';
import type { ScreenRequest, ShownTabs } from '../../../../core/viewer/screen.ts';
import { siteOf } from '../../../../core/viewer/site.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';

const CHANGES = ['Page.frameNavigated', 'Page.navigatedWithinDocument', 'Page.domContentEventFired'] as const;

/** Which tab one viewer is looking at. It follows a popup, and goes back when that closes. */
export class ShownTab extends EventEmitter<{ shown: [Tab | undefined]; changed: []; returned: [] }> {
  shown?: Tab;
  readonly #tabs: Tabs;
  readonly #lane?: LaneId;
  readonly #tell: (news: ShownTabs) => void;

  constructor(tabs: Tabs, { lane, wanted }: ScreenRequest, tell: (news: ShownTabs) => void) {
    super();
    this.#tabs = tabs;
    this.#lane = lane;
    this.#tell = tell;
    this.shown = wanted.map((id) => this.find(id)).find(Boolean) ?? this.#fallback();
    tabs.on('opened', this.#opened).on('closed', this.#closed);
    for (const each of tabs.all()) this.#listen(each);
    this.#report();
  }

  /** The tabs that this viewer may choose from. */
  tabs(): Tab[] {
    return this.#lane === undefined ? this.#tabs.all() : this.#tabs.of(this.#lane);
  }

  find(id: TabId): Tab | undefined {
    return this.tabs().find((tab) => tab.id === id);
  }

  show(tab: Tab | undefined): void {
    if (tab === this.shown) return;
    this.shown = tab;
    this.emit('shown', tab);
    this.#report();
  }

  close(): void {
    this.#tabs.off('opened', this.#opened).off('closed', this.#closed);
    for (const { session } of this.#tabs.all()) for (const event of CHANGES) session.off(event, this.#report);
    this.removeAllListeners();
  }

  #fallback(): Tab | undefined {
    const tabs = this.tabs();
    return tabs.findLast(({ lane }) => lane === ORPHAN) ?? tabs.at(-1);
  }

  #listen({ session }: Tab): void {
    for (const event of CHANGES) session.on(event, this.#report);
  }

  readonly #opened = (tab: Tab): void => {
    this.#listen(tab);
    if (tab.opener && tab.opener === this.shown) this.show(tab);
    else this.#report();
  };

  readonly #closed = (tab: Tab): void => {
    if (tab !== this.shown) return void this.#report();
    this.show(this.tabs().find((other) => other === tab.opener) ?? this.#fallback());
    this.emit('returned');
  };

  readonly #report = (): void => {
    this.emit('changed');
    this.#tabs.describe(this.tabs()).then((infos) => {
      const tab = this.shown;
      // Chrome's list may name an address that is still loading. The frame has the one that is on the screen.
      const url = tab?.frames.get(tab.targetId)?.url ?? '';
      this.#tell({
        type: 'tabs',
        shown: tab && { tab: tab.id, site: siteOf(url), url: url.slice(0, 2000) },
        tabs: infos.map(({ tab, title }) => ({ tab, title: clip(title, 200) })),
      });
    }, alreadyGone);
  };
}
