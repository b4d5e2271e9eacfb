import { fault, faultOf, PillionError } from '../../core/fault.ts';
import { displayOf, locate, unreachable } from '../borrowed/locate.ts';
import { type BrowserLife, connect, type Facts, watchConnection } from './browser-life.ts';
import type { Services } from './services.ts';

/** Time for the person to notice Chrome's question, within what most clients wait for a call. */
const CONSENT_MS = 40_000;
const ANSWER_MS = 8000;
const FORBIDDEN = /response: 403\b/;

/** A browser that someone else started. Pillion only connects to it, and disconnects. */
export function borrowedBrowser(services: Services): BrowserLife {
  const { source, settings, cdp } = services;
  const reach = (facts: Facts) =>
    connect(services, facts, source === 'attach' ? CONSENT_MS : ANSWER_MS).catch(async (cause) => {
      // Hanging up takes Chrome's question away too.
      await cdp.disconnect();
      const why = faultOf(cause.cause).what;
      const declined = source === 'attach' && (FORBIDDEN.test(why) || why.includes('no answer'));
      throw new PillionError(declined ? notAllowed(why) : unreachable(source, why), { cause });
    });
  return {
    startDisplay: async () => displayOf(source),
    async launchChrome() {
      return { endpoint: await locate(source, settings) };
    },
    connect: reach,
    reconnect: reach,
    watchForLoss: (tell) => watchConnection(services, tell),
    // What the lanes held is kept: if only the network was gone, they get their tabs back.
    closeChrome: () => cdp.disconnect(),
    async stopDisplay() {},
  };
}

/** No restart follows this code, so the person is not asked again unless an agent calls again. */
function notAllowed(why: string) {
  const what = FORBIDDEN.test(why)
    ? 'the person did not allow Pillion into their Chrome'
    : `nobody answered Chrome's question within ${CONSENT_MS / 1000} s`;
  return fault('REFUSED', what, 'ask them to press Allow when Chrome asks about remote debugging, then call again');
}
