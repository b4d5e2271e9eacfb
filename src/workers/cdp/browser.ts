import type { CdpNews, CdpSettings, TabRequest } from '../../core/cdp-api.ts';
import type { LaneId } from '../../core/tabs.ts';
import type { ScreenRequest } from '../../core/viewer/screen.ts';
import { Capture } from './capture/capture.ts';
import type { Connection } from './connection/connection.ts';
import { reachChrome } from './connection/reach-chrome.ts';
import { CookieFlusher } from './cookie-flusher.ts';
import { Downloads } from './downloads/downloads.ts';
import { Checkpoint } from './guards/checkpoint.ts';
import { guardLanes } from './guards/guard-lanes.ts';
import { Jars } from './jars/jars.ts';
import { Lane } from './lane.ts';
import { listenForViews } from './script-view/listen.ts';
import type { Tab } from './tabs/tab.ts';
import { Tabs } from './tabs/tabs.ts';
import { Curtain } from './window/curtain.ts';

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
  readonly capture: Capture;
  readonly jars: Jars;
  readonly checkpoint: Checkpoint;
  /** The screens that viewers have open. */
  readonly screens = new Set<ScreenRequest>();
  readonly curtain?: Curtain;
  readonly tell: (news: CdpNews) => void;
  readonly lanes = new Map<LaneId, Lane>();

  static async connect(settings: CdpSettings, tell: (news: CdpNews) => void): Promise<Browser> {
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
    await browser.jars.adopt();
    await Promise.all([tabs.start(), downloads.allow(), listenForViews(browser)]);
    for (const { lane, tab } of settings.held.tabs) if (!tabs.find(tab)) tell({ type: 'tab.closed', lane, tab });
    return browser;
  }

  private constructor(connection: Connection, settings: CdpSettings, tell: (news: CdpNews) => void) {
    this.tell = tell;
    this.settings = settings;
    this.connection = connection;
    this.tabs = new Tabs(connection, settings);
    if (settings.display === 'desktop') this.curtain = new Curtain(connection, this.tabs);
    this.jars = new Jars(this);
    this.cookies = new CookieFlusher(connection, this.tabs, this.jars);
    // After the others that turn on the network's events, so that its buffers stand.
    this.capture = new Capture(connection, this.tabs);
    this.downloads = new Downloads(this);
    this.checkpoint = new Checkpoint(this);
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
    this.capture.forget(id);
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
