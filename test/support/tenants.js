import path from 'node:path';
import { onTestFinished } from 'vitest';
import { ask, makeKey } from './hosted.js';
import { makePillion } from './pillion.js';
import { cookiePages } from './shared.js';
import { startSite } from './site.js';

/**
 * A hosted Pillion with two API keys, `ann` and `bob`, and a site. `start(...flags)` starts its server, or starts it
 * again, and connects a client for each key. Each key may have three lanes and three tabs.
 */
export async function makeTenants(pages = {}, settings = {}) {
  const keys = { ann: makeKey(), bob: makeKey() };
  const site = await startSite({ ...cookiePages, ...pages });
  const pillion = makePillion({
    PILLION_API_KEYS: `${keys.ann},${keys.bob}`,
    PILLION_KEY_LANES: '3',
    PILLION_KEY_TABS: '3',
    PILLION_ADDRESS_RATE: '100000',
    PILLION_SECRET_DESK: 'a stored password',
    PILLION_SECRET_DESK_ORIGIN: site.url(''),
    ...settings,
  });
  const tenants = {
    keys,
    site,
    pillion,
    async start(...flags) {
      const server = await pillion.host(flags);
      // A remote client's root is a folder of its own machine, so the server must not take it for one of the server's.
      const clients = [server.connect(keys.ann, { roots: [pillion.folder] }), server.connect(keys.bob)];
      const [ann, bob] = await Promise.all(clients);
      Object.assign(tenants, { server, ann, bob });
    },
    /** A lane of one key, at one of the site's paths if `page` is given. It ends with the running test. */
    async laneOf(name, page, args) {
      const lane = await tenants[name].lane(args);
      // The test may have ended the lane, or the server.
      onTestFinished(() => Promise.allSettled([lane.call('destroyLane')]));
      if (page) await lane.open(site.url(page));
      return lane;
    },
    /** The cookies that a lane sends to the site, or `nobody`. It needs no `evaluate`, which a server may not allow. */
    whoIs: async (lane) => JSON.parse((await lane.open(site.url('/who'))).split('\n').at(-1)),
    cookieFile(name) {
      const tenant = tenants.server.tenants[Object.keys(keys).indexOf(name)];
      return path.join(pillion.env.PILLION_STATE, 'tenants', tenant, 'cookies.json');
    },
    fetchAs: (name, path, method) =>
      ask(tenants.server.url('/'), { path, method, headers: { 'x-api-key': keys[name] } }),
    end: () => pillion.end().finally(site.close),
  };
  return tenants;
}
