import { type DisposableStack, Emitter } from '../../../../core/emitter.ts';
import { type LaneId, ORPHAN, type TabId } from '../../../../core/tabs.ts';
import { clip } from '../../../../core/text.ts';
import type { ScreenRequest, TabsOfLanes } from '../../../../core/viewer/screen.ts';
import { siteOf } from '../../../../core/viewer/site.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { FocusLock } from '../windows/focus-lock.ts';

interface Events {
  /** Another tab is being shown. */
  shown: [];
  /** The list of tabs, or the page in one of them, has changed. */
  changed: [];
  /** The shown tab has closed, and its opener or another tab has taken its place. */
  returned: [];
}

/** Which tab one viewer is looking at. It follows a popup, and goes back when that closes. */
export class ShownTab extends Emitter<Events> {
  current?: Tab;
  readonly #tabs: Tabs;
  readonly #lane?: LaneId;
  readonly #send: (update: TabsOfLanes) => void;

  constructor(
    { tabs, focusLock }: { tabs: Tabs; focusLock: FocusLock },
    { lane, wanted }: ScreenRequest,
    send: (update: TabsOfLanes) => void,
    stack: DisposableStack,
  ) {
    super();
    this.#tabs = tabs;
    this.#lane = lane;
    this.#send = send;
    this.current = wanted.map((id) => this.find(id)).find(Boolean) ?? this.#fallback();
    const follow = ({ events, session }: Tab) => {
      const onNavigated = (event: FrameEvent) => event.session === session && this.#report();
      stack.defer(
        events.on('frameNavigated', onNavigated),
        events.on('navigatedWithinDocument', onNavigated),
        events.on('domContentLoaded', () => this.#report()),
      );
    };
    // Under `pillion show` the person may be typing in an agent's tab, and a popup from the agent's click is not theirs.
    const personOpened = ({ opener }: Tab) =>
      opener && opener === this.current && (this.isOwn(opener) || !focusLock.isActivated(opener));
    tabs.all().forEach(follow);
    stack.defer(
      tabs.on('opened', follow),
      tabs.on('opened', (tab) => (personOpened(tab) ? this.show(tab) : this.#report())),
      tabs.on('closed', (tab) => this.#onClosed(tab)),
      () => this.removeAllListeners(),
    );
    this.#report();
  }

  /** The tabs that this viewer may choose from. */
  tabs(): Tab[] {
    return this.#lane === undefined ? this.#tabs.all() : this.#tabs.of(this.#lane);
  }

  /** Whether a tab is the person's: one that they opened, or one of the lane that has handed over to them. */
  isOwn(tab: Tab): boolean {
    return tab.lane === ORPHAN || tab.lane === this.#lane;
  }

  find(id: TabId): Tab | undefined {
    return this.tabs().find((tab) => tab.id === id);
  }

  show(tab: Tab | undefined): void {
    if (tab === this.current) return;
    this.current = tab;
    this.emit('shown');
    this.#report();
  }

  #fallback(): Tab | undefined {
    return this.tabs().findLast((tab) => this.isOwn(tab));
  }

  #onClosed(tab: Tab): void {
    if (tab !== this.current) return void this.#report();
    this.show(this.tabs().find((other) => other === tab.opener) ?? this.#fallback());
    this.emit('returned');
  }

  #report(): void {
    this.emit('changed');
    this.#tabs.describe(this.tabs()).then((infos) => {
      // Chrome's list may name an address that is still loading. The tab has the one that is on the screen.
      const tab = this.current;
      this.#send({
        type: 'tabs',
        shown: tab && { tab: tab.id, site: siteOf(tab.url), url: tab.url.slice(0, 2000) },
        tabs: infos.map(({ tab, title }) => ({ tab, title: clip(title, 200), lane: this.#tabs.find(tab)?.lane })),
      });
    }, ignoreClosed);
  }
}
