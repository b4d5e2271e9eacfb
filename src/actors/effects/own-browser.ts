import { fault, PillionError } from '../../core/fault.ts';
import type { BrowserHandle } from '../browsers.ts';
import type { Chrome } from '../chrome.ts';
import type { Display } from '../display/display.ts';
import { findChrome } from '../launch/find-chrome.ts';
import { finishMove } from '../launch/password-store.ts';
import type { Presenter } from '../presenter.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import { type BrowserEffects, type ConnectionDependencies, connect, watchConnection } from './connection.ts';

export interface OwnBrowserDependencies extends ConnectionDependencies {
  processRegistry: ProcessRegistry;
  chrome: Chrome;
  display: Display;
  presenter: Pick<Presenter, 'desktop'>;
}

const loss = (what: string) => fault('BROWSER_LOST', what, 'run `pillion doctor`; the next call tries afresh');

/** The effects for the Chrome that Pillion starts and stops, with its display. */
export function ownBrowser(browser: BrowserHandle, dependencies: OwnBrowserDependencies): BrowserEffects {
  const { settings, processRegistry, chrome, display, presenter, heartbeat } = dependencies;
  const closeChrome = async () => {
    // Chrome may have frozen because its display has, and then the next Chrome would freeze too.
    if ((await chrome.close()) === 'frozen') await display.stop();
    browser.reportClosed();
  };
  return {
    async startDisplay(signal) {
      findChrome(settings.PILLION_CHROME);
      // A killed supervisor's Chrome that could not be adopted would still hold the profile.
      await closeChrome();
      processRegistry.requireWritable();
      browser.cdp.warmUp();
      return display.start(signal);
    },
    launchChrome: (started, signal) => chrome.launch(started.display, presenter.desktop, signal),
    async connect(started) {
      await connect(browser, dependencies, started, 30_000);
      await finishMove(dependencies.paths, () => browser.cdp.call('rewriteCookies', null));
    },
    reconnect: (started) =>
      connect(browser, dependencies, started, 5000).catch(async (cause) => {
        const how = (await chrome.howItEnded()) ?? 'has stopped answering';
        throw new PillionError(loss(`Chrome ${how}`), { cause });
      }),
    watchForLoss(send) {
      const displayEnded = (how: string) => send({ type: 'lost', cause: loss(`the display ${how}`) });
      for (const ended of display.ends) void ended.then(displayEnded);
      const subscriptions = watchConnection(browser.cdp, heartbeat, send);
      // An adopted display is not a child of this process, so it has to be polled.
      subscriptions.defer(heartbeat.on('beat', () => display.runs() || displayEnded('has ended')));
      return subscriptions;
    },
    closeChrome,
    stopDisplay: () => display.stop(),
  };
}
