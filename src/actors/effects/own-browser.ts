import { fault, PillionError } from '../../core/fault.ts';
import { findChrome } from '../launch/find-chrome.ts';
import { type BrowserLife, connect, watchConnection } from './browser-life.ts';
import type { Services } from './services.ts';

const loss = (what: string) => fault('BROWSER_LOST', what, 'run `pillion doctor`; the next call tries afresh');

/** The Chrome that Pillion starts and stops, with its display. */
export function ownBrowser(services: Services): BrowserLife {
  const { settings, processRegistry, cdp, chrome, display, presenter, heartbeat } = services;
  const closeChrome = async () => {
    // A display that has frozen takes Chrome with it, and would take the next one too.
    if ((await chrome.close()) === 'frozen') await display.stop();
    cdp.holdings.forgetChrome();
  };
  return {
    async startDisplay(signal) {
      findChrome(settings.PILLION_CHROME);
      // A killed supervisor's Chrome that could not be adopted would still hold the profile.
      await closeChrome();
      processRegistry.requireWritable();
      cdp.warmUp();
      return display.start(signal);
    },
    launchChrome: (facts, signal) => chrome.launch(facts.display, presenter.desktop, signal),
    connect: (facts) => connect(services, facts, 30_000),
    reconnect: (facts) =>
      connect(services, facts, 5000).catch(async (cause) => {
        const how = (await chrome.howItEnded()) ?? 'has stopped answering';
        throw new PillionError(loss(`Chrome ${how}`), { cause });
      }),
    watchForLoss(tell) {
      const displayEnded = (how: string) => tell({ type: 'lost', cause: loss(`the display ${how}`) });
      // An adopted display is no child of this process, and gives no event.
      const onBeat = () => display.runs() || displayEnded('has ended');
      for (const ended of display.ends) void ended.then(displayEnded);
      heartbeat.on('beat', onBeat);
      const stop = watchConnection(services, tell);
      return () => {
        heartbeat.off('beat', onBeat);
        stop();
      };
    },
    closeChrome,
    stopDisplay: () => display.stop(),
  };
}
