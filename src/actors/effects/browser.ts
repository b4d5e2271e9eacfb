import { fromCallback, fromPromise } from 'xstate';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import { browserMachine } from '../../machines/browser.ts';
import type { Browsers } from '../browsers.ts';
import { borrowedBrowser } from './borrowed-browser.ts';
import { type OwnBrowserDependencies, ownBrowser } from './own-browser.ts';

/** A hosted server's readiness probe waits this long for Chrome. */
const PROBE_MS = 2000;

/** The browser's machine, with the effects that suit each kind of browser. */
export function provideBrowser(browsers: Browsers, dependencies: OwnBrowserDependencies) {
  const effectsOf = ({ name }: { name: string }) => {
    const browser = browsers.named(name);
    return (capabilitiesOf(browser.source).launched ? ownBrowser : borrowedBrowser)(browser, dependencies);
  };
  return browserMachine.provide({
    actors: {
      startDisplay: fromPromise(({ input, signal }) => effectsOf(input).startDisplay(signal)),
      launchChrome: fromPromise(({ input, signal }) => effectsOf(input).launchChrome(input, signal)),
      connect: fromPromise(({ input }) => effectsOf(input).connect(input)),
      reconnect: fromPromise(({ input }) => effectsOf(input).reconnect(input)),
      watchForLoss: fromCallback(({ input, sendBack }) => effectsOf(input).watchForLoss(sendBack).dispose),
      closeChrome: fromPromise(({ input }) => effectsOf(input).closeChrome()),
      stopDisplay: fromPromise(({ input }) => effectsOf(input).stopDisplay()),
    },
    actions: {
      ping(_, { name, reply }) {
        const failed = () => {
          // One heartbeat starts the check that replaces a frozen Chrome.
          dependencies.heartbeat.hold()();
          reply.answer(false);
        };
        browsers
          .named(name)
          .cdp.call('flushCookies', null, PROBE_MS)
          .then(() => reply.answer(true), failed);
      },
    },
  });
}
