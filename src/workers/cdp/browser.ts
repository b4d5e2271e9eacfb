import type { CdpEvent, CdpSettings, TabRequest } from '../../core/cdp-api.ts';
import type { LaneId } from '../../core/tabs.ts';
import type { ScreenRequest } from '../../core/viewer/screen.ts';
import type { Connection } from './connection/connection.ts';
import { reachChrome } from './connection/reach-chrome.ts';
import { BrowserContexts } from './services/contexts/browser-contexts.ts';
import { CookieFlusher } from './services/contexts/cookie-flusher.ts';
import { Downloads } from './services/downloads/downloads.ts';
import { Lane } from './services/lanes/lane.ts';
import { Recorder } from './services/logs/recorder.ts';
import { guardLanes } from './services/policy/guard-lanes.ts';
import { RequestInterceptor } from './services/policy/request-interceptor.ts';
import { listenForViews } from './services/scripts/listen.ts';
import { WindowHider } from './services/windows/window-hider.ts';
import type { Tab } from './targets/tab.ts';
import { Tabs } from './targets/tabs.ts';

const CHANGES_ACCESS = [
  'Page.javascriptDialogOpening',
  'Page.javascriptDialogClosed',
  'Inspector.targetCrashed',
] as const;

/** Everything that this worker knows of its Chrome. It lasts as long as the connection. */
export class Browser {
  readonly settings: CdpSettings;
  readonly connection: Connection;
  readonly tabs: Tabs;
  readonly downloads: Downloads;
  readonly cookies: CookieFlusher;
  readonly recorder: Recorder;
  readonly contexts: BrowserContexts;
  readonly interceptor: RequestInterceptor;
  /** The screens that viewers have open. */
  readonly screens = new Set<ScreenRequest>();
  readonly windowHider?: WindowHider;
  readonly tell: (news: CdpEvent) => void;
  readonly lanes = new Map<LaneId, Lane>();

  static async connect(settings: CdpSettings, tell: (news: CdpEvent) => void): Promise<Browser> {
    const connection = await reachChrome(settings.endpoint, settings.patienceMs);
    await forgetLostJars(connection, settings);
    const browser = new Browser(connection, settings, tell);
    const { tabs, downloads } = browser;
    connection.root.once('gone', () => tell({ type: 'disconnected' }));
    tabs.on('opened', ({ lane, id, targetId, opener, session }) => {
      for (const event of CHANGES_ACCESS) session.on(event, () => tell({ type: 'access.changed', lane }));
      const [total, surplus] = [tabs.all().length - 1, Math.max(0, -(browser.lanes.get(lane)?.roomForTabs() ?? 0))];
      tell({ type: 'tab.opened', lane, tab: id, targetId, popup: opener !== undefined, total, surplus });
    });
    // Tabs that go with the connection were lost, not closed, and their lanes are told so.
    tabs.on('closed', ({ lane, id }) => connection.root.ended || tell({ type: 'tab.closed', lane, tab: id }));
    await browser.contexts.adopt();
    await Promise.all([tabs.start(), downloads.allow(), listenForViews(browser)]);
    for (const { lane, tab } of settings.held.tabs) if (!tabs.find(tab)) tell({ type: 'tab.closed', lane, tab });
    return browser;
  }

  private constructor(connection: Connection, settings: CdpSettings, tell: (news: CdpEvent) => void) {
    this.tell = tell;
    this.settings = settings;
    this.connection = connection;
    this.tabs = new Tabs(connection, settings);
    if (settings.display === 'desktop') this.windowHider = new WindowHider(connection, this.tabs);
    this.contexts = new BrowserContexts(this);
    this.cookies = new CookieFlusher(connection, this.tabs, this.contexts);
    // After the others that turn on the network's events, so that its buffers stand.
    this.recorder = new Recorder(connection, this.tabs);
    this.downloads = new Downloads(this);
    this.interceptor = new RequestInterceptor(this);
    guardLanes(this);
  }

  lane({ lane: id, jar }: Omit<TabRequest, 'tab'>): Lane {
    const lane = this.lanes.get(id) ?? new Lane(this, id, jar);
    this.lanes.set(id, lane);
    return lane;
  }

  async tab(request: TabRequest): Promise<Tab> {
    return request.tab === undefined ? this.lane(request).openTab() : this.tabs.get(request.tab);
  }

  async endLane(id: LaneId): Promise<void> {
    const lane = this.lane({ lane: id });
    this.lanes.delete(id);
    await lane.end();
    await this.tabs.close(this.tabs.of(id));
    this.downloads.forget(id);
    this.recorder.forget(id);
    await lane.approvals.end();
  }
}

/** A borrowed browser may have been restarted since the last connection. */
async function forgetLostJars({ root }: Connection, { source, held }: CdpSettings): Promise<void> {
  if (source === 'own') return;
  const { browserContextIds } = await root.send('Target.getBrowserContexts');
  for (const holds of Object.values(held.lanes))
    if (!browserContextIds.includes(holds.context ?? '')) holds.context = undefined;
}
