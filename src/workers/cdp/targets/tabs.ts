import { type Capabilities, capabilitiesOf } from '../../../core/browser/capabilities.ts';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { Emitter } from '../../../core/emitter.ts';
import { PillionError } from '../../../core/fault.ts';
import { type LaneId, ORPHAN, type TabId, type TabInfo, tabLimit, tabNotFound } from '../../../core/tabs.ts';
import { withTimeout } from '../../../core/time.ts';
import type { Connection } from '../connection/connection.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { KeepAliveTab } from './keep-alive-tab.ts';
import { NewTabRequests } from './new-tab-requests.ts';
import { Tab } from './tab.ts';
import { type AttachedPage, TargetWatcher } from './target-watcher.ts';
import type { Windows } from './windows.ts';

interface Events {
  /** The tab stays paused until every promise given to `waitUntil` has settled. */
  opened: [tab: Tab, waitUntil: (ready: Promise<unknown>) => void];
  closed: [tab: Tab];
}

const MAX_PAUSE_MS = 2000;
const CLOSE_MS = 5000;

/** The tabs that Pillion is attached to. A popup gets its opener's lane, and an adopted tab the lane that it had. */
export class Tabs extends Emitter<Events> {
  readonly #tabs = new Map<TabId, Tab>();
  readonly #opening: LaneId[] = [];
  readonly #newTabRequests: NewTabRequests;
  readonly #connection: Connection;
  readonly #windows: Windows;
  readonly #settings: CdpSettings;
  readonly #watcher: TargetWatcher;
  readonly #capabilities: Capabilities;
  readonly #keepAlive: KeepAliveTab;
  /** The target that is known to be in front of the profile's window, until another tab opens there. */
  #frontTarget?: string;

  constructor(connection: Connection, windows: Windows, settings: CdpSettings) {
    super();
    this.#connection = connection;
    this.#windows = windows;
    this.#settings = settings;
    this.#newTabRequests = new NewTabRequests(windows);
    this.#watcher = new TargetWatcher(connection, settings, (page) => this.#assign(page).catch(ignoreClosed));
    this.#capabilities = capabilitiesOf(settings.source);
    this.#keepAlive = new KeepAliveTab(this.#watcher, (used) => this.#add(used, ORPHAN));
  }

  async start(): Promise<void> {
    await this.#watcher.start((info) => this.#belongsToLane(info));
    if (!this.#capabilities.launched) return;
    // Only a headless Chrome starts with a tab, and an adopted one may have lost it. A hidden display's first window
    // opens in front, so that it has the keyboard focus.
    const background = this.#settings.display === 'desktop' || this.#tabs.size > 0;
    if (!this.#keepAlive.page && (background || !this.#settings.headless)) await this.#keepAlive.open(background);
    if (this.keepAliveTarget) await this.#windows.fit(this.keepAliveTarget);
  }

  get keepAliveTarget(): string | undefined {
    return this.#keepAlive.page?.info.targetId;
  }

  /** The session of some page in the profile's own browser context. */
  sessionInProfile(): Session | undefined {
    return this.#pageInProfile?.session;
  }

  all(): Tab[] {
    return [...this.#tabs.values()];
  }

  of(lane: LaneId): Tab[] {
    return this.all().filter((tab) => tab.lane === lane);
  }

  /** How many tabs these lanes hold, or are opening. */
  count(lanes: LaneId[]): number {
    return [...this.all().map(({ lane }) => lane), ...this.#opening].filter((lane) => lanes.includes(lane)).length;
  }

  find(id: TabId): Tab | undefined {
    return this.#tabs.get(id);
  }

  get(id: TabId): Tab {
    const tab = this.#tabs.get(id);
    if (!tab) throw new PillionError(tabNotFound(id));
    return tab;
  }

  withFrame(frameId: string): Tab | undefined {
    return this.all().find((tab) => tab.targetId === frameId || tab.frames.get(frameId));
  }

  /** This asks the browser and not the pages, so a page that is stuck is listed like any other. */
  async describe(tabs: Tab[]): Promise<TabInfo[]> {
    const { targetInfos } = await this.#connection.root.send('Target.getTargets');
    return tabs.flatMap(({ id, targetId }) =>
      targetInfos.filter((info) => info.targetId === targetId).map(({ url, title }) => ({ tab: id, url, title })),
    );
  }

  /** Whether a new tab in this browser context would come with a new window, which takes the keyboard as it opens. */
  needsWindow(browserContextId: string | undefined): boolean {
    if (this.#capabilities.windowPerTab) return true;
    return !!browserContextId && !this.all().some(({ context, opener }) => context === browserContextId && !opener);
  }

  async open(lane: LaneId, browserContextId?: string): Promise<Tab> {
    const held = [
      ...this.of(lane).map(({ id }) => id),
      ...this.#opening.filter((other) => other === lane).map(() => 'a new one'),
    ];
    const refusal = tabLimit(held, this.#tabs.size + this.#opening.length, this.#settings.maxTabs);
    if (refusal && lane !== ORPHAN) throw new PillionError(refusal);
    this.#opening.push(lane);
    try {
      // A headless Chrome's only tab can open in front without covering anything, and is then drawn at no extra cost.
      const inFront = this.#settings.headless && !browserContextId && this.#tabs.size + this.#opening.length === 1;
      const page = (inFront && this.#keepAlive.take()) || (await this.#watcher.create(browserContextId, !inFront));
      if (inFront) this.#frontTarget = page.info.targetId;
      if (browserContextId || this.#capabilities.windowPerTab) await this.#windows.fit(page.info.targetId);
      return this.#add(page, lane);
    } finally {
      this.#opening.splice(this.#opening.indexOf(lane), 1);
    }
  }

  async close(tabs: Tab[]): Promise<void> {
    const closeOne = async ({ targetId, closed, opener, running }: Tab) => {
      // A popup that is closed while it is paused leaves its opener stuck in `window.open`.
      if (opener && running) await withTimeout(CLOSE_MS, running);
      const gone = closed.then(() => true);
      // Chrome drops a request to close a tab that is just then navigating, so it is repeated.
      for (let waited = 0; waited < CLOSE_MS; waited += 1000) {
        await this.#connection.root.send('Target.closeTarget', { targetId }).catch(ignoreClosed);
        if (await withTimeout(1000, gone)) return;
      }
    };
    if (tabs.length > 0) await this.#keepAlive.replaceTaken();
    await Promise.all(tabs.map(closeOne));
  }

  get #pageInProfile(): AttachedPage | undefined {
    return this.#keepAlive.page ?? this.#keepAlive.taken;
  }

  /** Whether a page of a borrowed browser is a lane's, judged without attaching to it. */
  #belongsToLane({ targetId, openerId }: AttachedPage['info']): boolean | Promise<boolean> {
    if (this.#recorded(targetId) || this.#recorded(openerId)) return true;
    return openerId ? !!this.withFrame(openerId) : this.#newTabRequests.expects(targetId);
  }

  /** The lane and tab id of a page that a lane had before this connection. */
  #recorded(targetId: string | undefined) {
    for (const { lane, targets } of this.#settings.lanes)
      for (const [tab, id] of Object.entries(targets)) if (id === targetId) return { lane, tab };
    return undefined;
  }

  /** Finds the lane of a page that Pillion did not create. */
  async #assign(page: AttachedPage): Promise<void> {
    const { targetId, openerId } = page.info;
    const recorded = this.#recorded(targetId);
    if (recorded) return void this.#add(page, recorded.lane, undefined, recorded.tab);
    if (this.#capabilities.launched && this.#keepAlive.adopt(page)) return;
    const opener = openerId ? this.withFrame(openerId) : await this.#newTabRequests.openerOf(page);
    const lane = opener?.lane ?? this.#recorded(openerId)?.lane;
    if (!lane && !this.#capabilities.controlsAllPages) await page.session.detach();
    else if (!page.session.ended) this.#add(page, lane ?? ORPHAN, opener);
  }

  #add({ session, info }: AttachedPage, lane: LaneId, opener?: Tab, recordedId?: TabId): Tab {
    const { targetId, browserContextId: context } = info;
    const id = recordedId ?? `t${Atomics.add(this.#settings.lastTab, 0, 1n) + 1n}`;
    const tab = new Tab(this.#connection, session, { id, lane, targetId, context, opener, adopted: !!recordedId });
    this.#tabs.set(id, tab);
    this.#newTabRequests.follow(tab);
    session.once('gone', () => {
      this.#tabs.delete(id);
      this.#updateFrontTabs(context);
      this.emit('closed', tab);
    });
    this.#updateFrontTabs(context);
    const setUp: Promise<unknown>[] = [];
    this.emit('opened', tab, (ready) => setUp.push(ready.catch(ignoreClosed)));
    const ready = withTimeout(MAX_PAUSE_MS, Promise.all(setUp));
    tab.running = ready.then(() => session.send('Runtime.runIfWaitingForDebugger')).catch(ignoreClosed);
    tab.resumed = ready.then(() => undefined);
    return tab;
  }

  /** A headless window is never covered, and each browser context has its own, so a context's only tab is in front. */
  #updateFrontTabs(context: string | undefined): void {
    if (!this.#settings.headless) return;
    const profile = this.#pageInProfile?.info.browserContextId;
    const tabs = this.all().filter((tab) => tab.context === context);
    const ownWindow = !!profile && context !== profile;
    if (!ownWindow && tabs.length > 1) this.#frontTarget = undefined;
    for (const { frameRate, targetId } of tabs)
      frameRate.set({ inFront: ownWindow ? tabs.length === 1 : targetId === this.#frontTarget });
  }
}
