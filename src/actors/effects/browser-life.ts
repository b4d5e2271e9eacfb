import type { ChromeFacts, DisplayFacts } from '../../core/browser/facts.ts';
import type { CdpEvent } from '../../core/cdp-api.ts';
import { faultOf } from '../../core/fault.ts';
import { hostRulesIn } from '../../core/guards/host-rules.ts';
import type { BrowserEvent } from '../../machines/browser.ts';
import type { Services } from './services.ts';

/** A Chrome, or a worker, that is silent for this long has frozen. */
const FROZEN_MS = 12_000;

export interface Facts {
  display?: DisplayFacts;
  chrome?: ChromeFacts;
}

/** The browser machine's effects, for one kind of browser. */
export interface BrowserLife {
  startDisplay(signal: AbortSignal): Promise<DisplayFacts>;
  launchChrome(facts: Facts, signal: AbortSignal): Promise<ChromeFacts>;
  connect(facts: Facts): Promise<void>;
  reconnect(facts: Facts): Promise<void>;
  watchForLoss(tell: (event: BrowserEvent) => void): () => void;
  closeChrome(): Promise<void>;
  stopDisplay(): Promise<void>;
}

export function connect(
  { paths, browserPaths, source, settings, cdp }: Services,
  facts: Facts,
  patienceMs: number,
): Promise<void> {
  return cdp.connect({
    ...browserPaths,
    source,
    patienceMs,
    hostRules: hostRulesIn(settings.PILLION_CHROME_ARGS),
    endpoint: facts.chrome?.endpoint ?? '',
    headless: source === 'own' && facts.display?.kind === 'headless',
    display: facts.display?.kind,
    swaySocket: facts.display?.wayland?.control,
    downloads: paths.downloads,
    maxTabs: settings.PILLION_MAX_TABS,
    screen: settings.PILLION_SCREEN,
  });
}

/** Tells when the connection closes, and closes one that has gone silent. */
export function watchConnection({ cdp, heartbeat }: Services, tell: (event: BrowserEvent) => void): () => void {
  const onNews = ({ type }: CdpEvent) => type === 'disconnected' && tell({ type });
  let asking = false;
  const onBeat = () => {
    if (asking) return;
    asking = true;
    cdp
      .call('flushCookies', null, FROZEN_MS)
      .catch((error) => faultOf(error).code === 'DEADLINE' && cdp.drop())
      .finally(() => {
        asking = false;
      });
  };
  cdp.on('news', onNews);
  heartbeat.on('beat', onBeat);
  // The connection may have closed as it was made.
  if (!cdp.connected) tell({ type: 'disconnected' });
  return () => {
    cdp.off('news', onNews);
    heartbeat.off('beat', onBeat);
  };
}
