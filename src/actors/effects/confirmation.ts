import { fromPromise } from 'xstate';
import { confirmationMachine, type Verdict } from '../../machines/confirmation.ts';
import type { ScreenDependencies } from './screen.ts';

/** The confirmation's machine with its effects. A worker that cannot be reached has lost its requests, which then fail. */
export function provideConfirmation(browsers: ScreenDependencies['browsers']) {
  const decide = ({ browser, ...verdict }: Verdict) => browsers.named(browser).cdp.attempt('decide', verdict);
  return confirmationMachine.provide({
    actors: { decide: fromPromise(({ input }) => decide(input)) },
    actions: { drop: (_, verdict) => void decide(verdict) },
  });
}
