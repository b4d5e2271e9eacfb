import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import type { ChromeFacts, DisplayFacts } from '../../core/browser/facts.ts';
import { DisposableStack } from '../../core/emitter.ts';
import { faultOf, logError } from '../../core/fault.ts';
import { hostRulesIn } from '../../core/guards/host-rules.ts';
import type { LoginKey } from '../../core/logins/login-file.ts';
import type { Settings } from '../../core/settings.ts';
import type { BrowserEvent } from '../../machines/browser.ts';
import type { BrowserHandle } from '../browsers.ts';
import { type Cdp, ignoreLost } from '../cdp.ts';
import type { Heartbeat } from '../heartbeat.ts';
import type { Paths } from '../paths.ts';

/** A Chrome, or a worker, that is silent for this long has frozen. */
const FROZEN_MS = 12_000;

export interface Started {
  display?: DisplayFacts;
  chrome?: ChromeFacts;
}

/** The browser machine's effects, for one kind of browser. */
export interface BrowserEffects {
  startDisplay(signal: AbortSignal): Promise<DisplayFacts>;
  launchChrome(started: Started, signal: AbortSignal): Promise<ChromeFacts>;
  connect(started: Started): Promise<void>;
  reconnect(started: Started): Promise<void>;
  watchForLoss(send: (event: BrowserEvent) => void): DisposableStack;
  closeChrome(): Promise<void>;
  stopDisplay(): Promise<void>;
}

export interface ConnectionDependencies {
  paths: Paths;
  settings: Settings;
  heartbeat: Heartbeat;
  loginKeys: LoginKey[];
}

export function connect(
  { name, cdp, source, paths: browserPaths }: BrowserHandle,
  { paths, settings, loginKeys }: ConnectionDependencies,
  { chrome, display }: Started,
  connectMs: number,
): Promise<void> {
  return cdp.connect({
    ...browserPaths,
    browser: name,
    loginKeys,
    source,
    connectMs,
    hostRules: hostRulesIn(settings.PILLION_CHROME_ARGS),
    endpoint: chrome?.endpoint ?? '',
    headless: capabilitiesOf(source).launched && display?.kind === 'headless',
    display: display?.kind,
    swaySocket: display?.wayland?.control,
    downloads: paths.downloads,
    keyMegabytes: settings.PILLION_KEY_MB,
    maxTabs: settings.PILLION_MAX_TABS,
    screen: settings.PILLION_SCREEN,
  });
}

/** Sends `disconnected` when the connection closes, and closes a connection that has stopped answering. */
export function watchConnection(cdp: Cdp, heartbeat: Heartbeat, send: (event: BrowserEvent) => void): DisposableStack {
  let pinging = false;
  const ping = async () => {
    if (pinging) return;
    pinging = true;
    await cdp
      .call('flushCookies', null, FROZEN_MS)
      .catch((error) => (faultOf(error).code === 'DEADLINE' ? cdp.drop() : ignoreLost(error)))
      .catch(logError);
    pinging = false;
  };
  const subscriptions = new DisposableStack();
  subscriptions.defer(
    cdp.on('event', ({ type }) => type === 'disconnected' && send({ type })),
    heartbeat.on('beat', ping),
  );
  // The connection may have closed as soon as it was made.
  if (!cdp.connected) send({ type: 'disconnected' });
  return subscriptions;
}
