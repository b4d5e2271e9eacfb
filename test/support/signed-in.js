import { failure } from './pillion.js';
import { cookiePages, ownPillion, ownSite } from './shared.js';

/** Pillion promises that a cookie of this age is on the disk. Tests of that promise wait exactly so long. */
export const COOKIE_SAFE_MS = 2000;

/** A Pillion for the running test, with one lane whose tab `t1` has just been given the cookie `user=ann`. */
export async function startSignedIn(settings, context) {
  const pillion = ownPillion(settings, context);
  const site = await ownSite({ ...cookiePages, '/': '<title>Home</title>' }, context);
  const agent = await pillion.connect();
  const lane = await agent.lane();
  await lane.open(site.url('/set'));
  return {
    pillion,
    site,
    agent,
    lane,
    go: (path) => lane.open(site.url(path)),
    pids: async () => (await pillion.status()).pids,
    /** Starts a call that will not end by itself. `ended` gives its failure. */
    async startEndlessCall() {
      const held = site.hold('/held');
      const ended = failure(lane.evaluate(`fetch('/held')`));
      await held;
      return { ended };
    },
  };
}
