import { fromCallback, fromPromise } from 'xstate';
import { fault } from '../../core/fault.ts';
import { within } from '../../core/within.ts';
import { type BrowserEvent, browserMachine } from '../../machines/browser.ts';
import { findChrome } from '../find-chrome.ts';
import type { World } from './world.ts';

export function browserIn({ paths, settings, cdp, chrome, display, presenter }: World) {
  return browserMachine.provide({
    actors: {
      startDisplay: fromPromise(async ({ signal }) => {
        findChrome(settings.PILLION_CHROME);
        // A killed supervisor's Chrome would still hold the profile.
        await chrome.close();
        cdp.warmUp();
        return display.start(signal);
      }),
      launchChrome: fromPromise(({ input, signal }) => chrome.launch(input.display, presenter.desktop, signal)),
      connect: fromPromise(({ input }) =>
        cdp.connect({
          endpoint: input.chrome?.endpoint ?? '',
          headless: input.display?.kind === 'headless',
          display: input.display?.kind,
          downloads: paths.downloads,
          viewSocket: paths.viewSocket,
          maxTabs: settings.PILLION_MAX_TABS,
          screen: settings.PILLION_SCREEN,
        }),
      ),
      watchForLoss: fromCallback(({ sendBack }) => {
        const lose = (what: string) => {
          const cause = fault('BROWSER_LOST', what, 'run `pillion doctor`; the next call tries afresh');
          sendBack({ type: 'lost', cause } satisfies BrowserEvent);
        };
        void chrome.ended?.then((how) => lose(`Chrome ${how}`));
        for (const ended of display.ends) void ended.then((how) => lose(`the display ${how}`));
        // The socket usually closes because Chrome ended, and that is the better thing to report.
        const onNews = ({ type }: { type: string }) =>
          type === 'disconnected' &&
          within(50, Promise.resolve(chrome.ended)).then(() => lose('the connection to Chrome closed'));
        cdp.on('news', onNews);
        return () => cdp.off('news', onNews);
      }),
      closeChrome: fromPromise(() => chrome.close()),
      stopDisplay: fromPromise(() => display.stop()),
    },
  });
}
