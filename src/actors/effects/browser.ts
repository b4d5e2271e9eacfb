import { fromCallback, fromPromise } from 'xstate';
import { browserMachine } from '../../machines/browser.ts';
import { borrowedBrowser } from './borrowed-browser.ts';
import { ownBrowser } from './own-browser.ts';
import type { Services } from './services.ts';

export function browserIn({ named }: Services) {
  const life = ({ name }: { name: string }) =>
    (named(name).source === 'own' ? ownBrowser : borrowedBrowser)(named(name));
  return browserMachine.provide({
    actors: {
      startDisplay: fromPromise(({ input, signal }) => life(input).startDisplay(signal)),
      launchChrome: fromPromise(({ input, signal }) => life(input).launchChrome(input, signal)),
      connect: fromPromise(({ input }) => life(input).connect(input)),
      reconnect: fromPromise(({ input }) => life(input).reconnect(input)),
      watchForLoss: fromCallback(({ input, sendBack }) => life(input).watchForLoss(sendBack)),
      closeChrome: fromPromise(({ input }) => life(input).closeChrome()),
      stopDisplay: fromPromise(({ input }) => life(input).stopDisplay()),
    },
  });
}
