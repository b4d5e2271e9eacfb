import { fromCallback, fromPromise } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../../core/browser-facts.ts';
import type { CdpNews } from '../../core/cdp-api.ts';
import { fault, faultOf, PillionError } from '../../core/fault.ts';
import { type BrowserEvent, browserMachine } from '../../machines/browser.ts';
import { findChrome } from '../find-chrome.ts';
import type { World } from './world.ts';

/** A Chrome, or a worker, that is silent for this long has frozen. */
const FROZEN_MS = 12_000;

const loss = (what: string) => fault('BROWSER_LOST', what, 'run `pillion doctor`; the next call tries afresh');

export function browserIn(world: World) {
  const { settings, ledger, cdp, chrome, display, presenter } = world;
  const closeChrome = async () => {
    // A display that has frozen takes Chrome with it, and would take the next one too.
    if ((await chrome.close()) === 'frozen') await display.stop();
  };
  return browserMachine.provide({
    actors: {
      startDisplay: fromPromise(async ({ signal }) => {
        findChrome(settings.PILLION_CHROME);
        // A killed supervisor's Chrome that could not be adopted would still hold the profile.
        await closeChrome();
        ledger.requireWritable();
        cdp.warmUp();
        return display.start(signal);
      }),
      launchChrome: fromPromise(({ input, signal }) => chrome.launch(input.display, presenter.desktop, signal)),
      connect: fromPromise(({ input }) => connect(world, input, 30_000)),
      reconnect: fromPromise(async ({ input }) => {
        try {
          await connect(world, input, 5000);
        } catch (cause) {
          const how = (await chrome.howItEnded()) ?? 'has stopped answering';
          throw new PillionError(loss(`Chrome ${how}`), { cause });
        }
      }),
      watchForLoss: fromCallback(({ sendBack }) => watchForLoss(world, sendBack)),
      closeChrome: fromPromise(closeChrome),
      stopDisplay: fromPromise(() => display.stop()),
    },
  });
}

function connect(
  { paths, settings, cdp }: World,
  facts: { display?: DisplayFacts; chrome?: ChromeFacts },
  patienceMs: number,
): Promise<void> {
  return cdp.connect({
    patienceMs,
    endpoint: facts.chrome?.endpoint ?? '',
    headless: facts.display?.kind === 'headless',
    display: facts.display?.kind,
    swaySocket: facts.display?.wayland?.control,
    downloads: paths.downloads,
    viewSocket: paths.viewSocket,
    maxTabs: settings.PILLION_MAX_TABS,
    screen: settings.PILLION_SCREEN,
  });
}

function watchForLoss({ cdp, display, pulse }: World, tell: (event: BrowserEvent) => void): () => void {
  const onNews = ({ type }: CdpNews) => type === 'disconnected' && tell({ type });
  const displayEnded = (how: string) => tell({ type: 'lost', cause: loss(`the display ${how}`) });
  let asking = false;
  const onBeat = () => {
    // An adopted display is no child of this process, and gives no event.
    if (!display.runs()) displayEnded('has ended');
    if (asking) return;
    asking = true;
    cdp
      .call('flushCookies', null, FROZEN_MS)
      .catch((error) => faultOf(error).code === 'DEADLINE' && cdp.drop())
      .finally(() => {
        asking = false;
      });
  };
  for (const ended of display.ends) void ended.then(displayEnded);
  cdp.on('news', onNews);
  pulse.on('beat', onBeat);
  // The connection may have closed as it was made.
  if (!cdp.connected) tell({ type: 'disconnected' });
  return () => {
    cdp.off('news', onNews);
    pulse.off('beat', onBeat);
  };
}
