import { afterAll, afterEach, beforeAll, onTestFinished } from 'vitest';
import { makePillion } from './pillion.js';
import { startSite } from './site.js';

/** One Pillion, client and site for a whole file. The lanes that a test opens with `lane()` end with it. */
export function sharePillion(pages, settings) {
  const lanes = [];
  const shared = {
    async lane(args) {
      lanes.push(await shared.agent.lane(args));
      return lanes.at(-1);
    },
    /** A lane whose tab is at one of the site's paths. */
    async laneAt(path, args) {
      const lane = await shared.lane(args);
      await lane.open(shared.site.url(path));
      return lane;
    },
  };
  beforeAll(async () => {
    shared.site = await startSite(pages);
    shared.pillion = makePillion(settings);
    shared.agent = await shared.pillion.connect();
  });
  afterEach(() => Promise.allSettled(lanes.splice(0).map((lane) => lane.call('destroyLane'))));
  afterAll(async () => {
    await shared.pillion.end();
    shared.site.close();
  });
  return shared;
}

/** A Pillion for the running test alone. */
export function ownPillion(settings) {
  const pillion = makePillion(settings);
  onTestFinished(pillion.end);
  return pillion;
}

export async function ownSite(pages) {
  const site = await startSite(pages);
  onTestFinished(site.close);
  return site;
}

/** Pages that set a cookie with no expiry, as many logins do, and show what the browser sends. */
export const cookiePages = {
  '/set': (_, response) =>
    response.writeHead(200, { 'set-cookie': 'user=ann; HttpOnly', 'content-type': 'text/html' }).end('set'),
  '/who': (request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.headers.cookie ?? 'nobody'),
};

export async function whoIs(lane, site) {
  await lane.open(site.url('/who'));
  return (await lane.call('evaluate', { expression: 'document.body.innerText' })).returned;
}
