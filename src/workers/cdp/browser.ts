import path from 'node:path';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import { PROTOCOLS_FOLDER } from '../../core/browser/external-protocol.ts';
import type { CdpEvent, CdpSettings } from '../../core/cdp-api.ts';
import type { LanePolicy } from '../../core/lane-policy.ts';
import type { LaneId } from '../../core/tabs.ts';
import { Connection } from './connection/connection.ts';
import { BrowserDialogs } from './services/browser-dialogs/browser-dialogs.ts';
import { BrowserContexts } from './services/contexts/browser-contexts.ts';
import { CookieFlusher } from './services/contexts/cookie-flusher.ts';
import { Downloads } from './services/downloads/downloads.ts';
import { Lanes } from './services/lanes/lanes.ts';
import { Logins } from './services/logins/logins.ts';
import { Recorder } from './services/logs/recorder.ts';
import { ScriptServer } from './services/scripts/script-server.ts';
import { Viewers } from './services/viewer/viewers.ts';
import { Walls } from './services/walls/walls.ts';
import { FocusLock } from './services/windows/focus-lock.ts';
import { WindowHider } from './services/windows/window-hider.ts';
import { BrowserTarget } from './targets/browser-target.ts';
import { RequestInterceptor } from './targets/request-interceptor.ts';
import { Tabs } from './targets/tabs.ts';
import { Windows } from './targets/windows.ts';
import { ToolRunner } from './tools/tool-runner.ts';

/** The worker's parts for one connection to Chrome. Only the commands and streams get all of them. */
export type Browser = Awaited<ReturnType<typeof connectBrowser>>;

/** Connects to Chrome, builds each layer on those below it, and takes over the lanes' tabs. */
export async function connectBrowser(
  settings: CdpSettings,
  policies: ReadonlyMap<LaneId, LanePolicy>,
  emit: (event: CdpEvent) => void,
) {
  const capabilities = capabilitiesOf(settings.source);
  const connection = await Connection.open(settings.endpoint, settings.connectMs);

  const browserTarget = new BrowserTarget(connection);
  const windows = new Windows(connection.root, settings);
  const tabs = new Tabs(connection, windows, settings);
  const interceptor = new RequestInterceptor(connection.root, tabs, settings.endpoint);

  const walls = new Walls(tabs, settings.headless);
  const focusLock = new FocusLock();
  const windowHider =
    settings.display === 'desktop' ? new WindowHider(browserTarget, windows, tabs, focusLock) : undefined;
  const downloadPath = capabilities.local ? settings.incoming : undefined;
  const logins = new Logins(browserTarget, tabs, settings);
  const contexts = new BrowserContexts({
    browserTarget,
    interceptor,
    logins,
    downloadPath,
    hostRules: settings.hostRules,
  });
  const cookies = new CookieFlusher(browserTarget, tabs, contexts, logins.profile);
  const recorder = new Recorder(tabs);
  const protocols = path.join(path.dirname(settings.downloads), PROTOCOLS_FOLDER);
  const dialogs = new BrowserDialogs(browserTarget, tabs, capabilities.launched ? protocols : undefined);
  const lanes = new Lanes({ tabs, focusLock, contexts, interceptor, recorder, dialogs, policies, settings, emit });
  const downloads = new Downloads({ browserTarget, tabs, lanes, contexts }, settings);
  const viewers = new Viewers({
    browserTarget,
    tabs,
    windows,
    focusLock,
    lanes,
    cookies,
    dialogs,
    downloads,
    settings,
  });
  const services = {
    browserTarget,
    capabilities,
    tabs,
    focusLock,
    cookies,
    logins,
    dialogs,
    downloads,
    recorder,
    walls,
    emit,
  };
  const scripts = new ScriptServer(services);

  const tools = new ToolRunner(services, settings.downloads);

  browserTarget.onDisconnected(() => emit({ type: 'disconnected' }));
  downloads.on('completed', (bytes) => emit({ type: 'downloaded', bytes }));
  tabs.on('opened', ({ lane, id, targetId, opener, events }) => {
    events.on('crashed', () => emit({ type: 'access.changed', lane }));
    events.on('dialogOpened', () => emit({ type: 'dialog.changed', lane, tab: id, open: true }));
    events.on('dialogClosed', () => emit({ type: 'dialog.changed', lane, tab: id, open: false }));
    const [total, surplus] = [tabs.all().length - 1, Math.max(0, -(lanes.find(lane)?.roomForTabs() ?? 0))];
    emit({ type: 'tab.opened', lane, tab: id, targetId, popup: opener !== undefined, total, surplus });
  });
  // Tabs that go with the connection were lost, not closed, and their lanes are told so.
  tabs.on('closed', ({ lane, id }) => browserTarget.disconnected || emit({ type: 'tab.closed', lane, tab: id }));

  // The lanes' policies are in force before any of their pages is attached to.
  await lanes.adopt(capabilities.launched ? undefined : await browserTarget.contextIds());
  await Promise.all([tabs.start(), downloads.start(), scripts.listen(settings.viewSocket)]);
  await interceptor.start();
  for (const { lane, targets } of settings.lanes) {
    const missing = Object.keys(targets).filter((tab) => !tabs.find(tab));
    if (missing.length > 0) emit({ type: 'tabs.lost', lane, tabs: missing });
    for (const tab of missing) emit({ type: 'tab.closed', lane, tab });
  }
  return { ...services, windows, windowHider, lanes, viewers, scripts, tools };
}
