import { EventEmitter } from 'node:events';
import { type Capabilities, capabilitiesOf } from '../../../core/browser/capabilities.ts';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { PillionError } from '../../../core/fault.ts';
import { type LaneId, ORPHAN, type TabId, type TabInfo, tabLimit, tabNotFound } from '../../../core/tabs.ts';
import { alreadyGone, withTimeout } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';
import type { Session } from '../connection/session.ts';
import { fitWindow } from '../services/windows/fit-window.ts';
import { KeepAliveTab } from './keep-alive-tab.ts';
import { NewTabRequests } from './new-tab-requests.ts';
import { Tab } from './tab.ts';
import { type AttachedPage, TargetWatcher } from './target-watcher.ts';

interface Events {
  /** The tab stays paused until every promise given to `hold` has settled. */
  opened: [tab: Tab, hold: (ready: Promise<unknown>) => void];
  closed: [tab: Tab];
}

const HOLD_MS = 2000;
const CLOSE_MS = 5000;

/** Which tab belongs to which lane. */
export class Tabs extends EventEmitter<Events> {
  readonly #tabs = new Map<TabId, Tab>();
  readonly #opening: LaneId[] = [];
  readonly #requests: NewTabRequests;
  readonly #connection: Connection;
  readonly #settings: CdpSettings;
  readonly #arrivals: TargetWatcher;
  readonly #capabilities: Capabilities;
  readonly #keepAlive: KeepAliveTab;
  /** The target that was opened in front of the profile's window, until any other joins it there. */
  #leader?: string;

  constructor(connection: Connection, settings: CdpSettings) {
    super();
    this.setMaxListeners(0);
    this.#connection = connection;
    this.#settings = settings;
    this.#requests = new NewTabRequests(connection);
    this.#arrivals = new TargetWatcher(connection, settings, (arrival) => this.#place(arrival));
    this.#capabilities = capabilitiesOf(settings.source);
    this.#keepAlive = new KeepAliveTab(this.#arrivals, (used) => this.#add(used, ORPHAN));
  }

  async start(): Promise<void> {
    await this.#arrivals.start((info) => this.#belongs(info));
    if (!this.#capabilities.launched) return;
    // On the person's desktop, Chrome starts with no window. One that is taken up may have lost its keeper.
    if (!this.#keepAlive.page && (this.#settings.display === 'desktop' || this.#tabs.size > 0))
      await this.#keepAlive.open();
    if (this.#keepAlive.page) await fitWindow(this.#connection, this.#settings, this.#keepAlive.page);
  }

  /** The target of the tab that belongs to nobody. */
  get keepAlive(): string | undefined {
    return this.#keepAlive.page?.info.targetId;
  }

  /** A page's session that uses the profile's own cookie jar. */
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

  /** Asks the browser, not the pages, so that a stuck one is listed like any other. */
  async describe(tabs: Tab[]): Promise<TabInfo[]> {
    const { targetInfos } = await this.#connection.root.send('Target.getTargets');
    return tabs.flatMap(({ id, targetId }) =>
      targetInfos.filter((info) => info.targetId === targetId).map(({ url, title }) => ({ tab: id, url, title })),
    );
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
      // With no other tab, and no window that anyone sees, the front is free. It is the cheapest place to be drawn.
      const leads = this.#settings.headless && !browserContextId && this.#tabs.size + this.#opening.length === 1;
      const arrival = (leads && this.#keepAlive.giveAway()) || (await this.#arrivals.create(browserContextId, !leads));
      if (leads) this.#leader = arrival.info.targetId;
      if (browserContextId || this.#capabilities.windowPerTab)
        await fitWindow(this.#connection, this.#settings, arrival);
      return this.#add(arrival, lane);
    } finally {
      this.#opening.splice(this.#opening.indexOf(lane), 1);
    }
  }

  async close(tabs: Tab[]): Promise<void> {
    const closeOne = async ({ targetId, closed, opener, running }: Tab) => {
      // A popup that is closed while it is paused leaves its opener stuck in `window.open`.
      if (opener && running) await withTimeout(CLOSE_MS, running);
      const gone = closed.then(() => true);
      // Chrome drops a request to close that crosses a navigation, so it is repeated.
      for (let waited = 0; waited < CLOSE_MS; waited += 1000) {
        await this.#connection.root.send('Target.closeTarget', { targetId }).catch(alreadyGone);
        if (await withTimeout(1000, gone)) return;
      }
    };
    if (tabs.length > 0) await this.#keepAlive.catchUp();
    await Promise.all(tabs.map(closeOne));
  }

  get #pageInProfile(): AttachedPage | undefined {
    return this.#keepAlive.page ?? this.#keepAlive.given;
  }

  /** Whether a page of a borrowed browser is a lane's, judged without touching it. */
  #belongs({ targetId, openerId }: AttachedPage['info']): boolean | Promise<boolean> {
    if (this.#held(targetId) || this.#held(openerId)) return true;
    return openerId ? !!this.withFrame(openerId) : this.#requests.expects(targetId);
  }

  #held(targetId: string | undefined) {
    return this.#settings.held.tabs.find((tab) => tab.targetId === targetId);
  }

  async #place(arrival: AttachedPage): Promise<void> {
    const { targetId, openerId } = arrival.info;
    const known = this.#held(targetId);
    if (known) return void this.#add(arrival, known.lane, undefined, known.tab);
    if (this.#capabilities.launched && this.#keepAlive.takes(arrival)) return;
    const opener = openerId ? this.withFrame(openerId) : await this.#requests.claim(arrival);
    const lane =
      opener?.lane ?? this.#held(openerId)?.lane ?? (this.#capabilities.controlsAllPages ? ORPHAN : undefined);
    if (!lane) await this.#connection.detach(arrival.session);
    else if (!arrival.session.ended) this.#add(arrival, lane, opener);
  }

  #add(
    { session, info: { targetId, browserContextId: context } }: AttachedPage,
    lane: LaneId,
    opener?: Tab,
    known?: TabId,
  ): Tab {
    const id = known ?? `t${Atomics.add(this.#settings.held.lastTab, 0, 1n) + 1n}`;
    const tab = new Tab(this.#connection, session, { id, lane, targetId, context, opener, adopted: !!known });
    this.#tabs.set(tab.id, tab);
    this.#requests.follow(tab);
    session.once('gone', () => {
      this.#tabs.delete(tab.id);
      this.#noteFronts(context);
      this.emit('closed', tab);
    });
    this.#noteFronts(context);
    const holds: Promise<unknown>[] = [];
    this.emit('opened', tab, (ready) => holds.push(ready));
    const ready = withTimeout(HOLD_MS, Promise.allSettled(holds));
    tab.running = ready.then(() => session.send('Runtime.runIfWaitingForDebugger')).catch(alreadyGone);
    tab.resumed = ready.then(() => undefined);
    return tab;
  }

  /** A headless window is never covered, and each jar has its own. So a jar's only tab is in front, as the leader is. */
  #noteFronts(context: string | undefined): void {
    const profile = this.#pageInProfile?.info.browserContextId;
    if (!this.#settings.headless) return;
    const kin = this.all().filter((tab) => tab.context === context);
    const inJar = !!profile && context !== profile;
    if (!inJar && kin.length > 1) this.#leader = undefined;
    for (const { drawing, targetId } of kin)
      drawing.set({ inFront: inJar ? kin.length === 1 : targetId === this.#leader });
  }
}
