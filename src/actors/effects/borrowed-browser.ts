import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import { fault, faultOf, PillionError } from '../../core/fault.ts';
import { displayOf, locate, unreachable } from '../borrowed/locate.ts';
import type { BrowserHandle } from '../browsers.ts';
import type { BrowserEffects, ConnectionDependencies, Started } from './connection.ts';
import { connect, watchConnection } from './connection.ts';

/** The person has this long to answer Chrome's consent dialog, which fits within a call's deadline. */
const CONSENT_MS = 40_000;
const ANSWER_MS = 8000;
const FORBIDDEN = /response: 403\b/;

/** The effects for a browser that someone else started. Pillion only connects to it and disconnects. */
export function borrowedBrowser(browser: BrowserHandle, dependencies: ConnectionDependencies): BrowserEffects {
  const { source, cdp } = browser;
  const { asksConsent } = capabilitiesOf(source);
  const reach = (started: Started) =>
    connect(browser, dependencies, started, asksConsent ? CONSENT_MS : ANSWER_MS).catch(async (cause) => {
      // Disconnecting also closes Chrome's consent dialog.
      await cdp.disconnect();
      const why = faultOf(cause.cause).what;
      const declined = asksConsent && (FORBIDDEN.test(why) || why.includes('no answer'));
      throw new PillionError(declined ? notAllowed(why) : unreachable(source, why), { cause });
    });
  return {
    startDisplay: async () => displayOf(source),
    launchChrome: async () => ({ endpoint: await locate(source, dependencies.settings) }),
    connect: reach,
    reconnect: reach,
    watchForLoss: (send) => watchConnection(cdp, dependencies.heartbeat, send),
    // The lanes keep their target ids, so they get their tabs back if only the network was down.
    closeChrome: () => cdp.disconnect(),
    async stopDisplay() {},
  };
}

/** The supervisor does not retry after `REFUSED`, so the person is asked again only if an agent calls again. */
function notAllowed(why: string) {
  const what = FORBIDDEN.test(why)
    ? 'the person did not allow Pillion into their Chrome'
    : `nobody answered Chrome's question within ${CONSENT_MS / 1000} s`;
  return fault('REFUSED', what, 'ask them to press Allow when Chrome asks about remote debugging, then call again');
}
