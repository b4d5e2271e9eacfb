import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, inject, onTestFinished } from 'vitest';
import { makePillion } from './pillion.js';
import { startSite } from './site.js';
import { askChrome } from './sockets.js';

/**
 * One Pillion, client and site for a whole file or `describe`. The lanes that a test opens with `lane()` end with it.
 *
 * Starting Chrome costs more than most tests. So a headless one with no other settings is left running for the worker's
 * next file, which finds no lane, cookie or file of this one. Tab ids go on counting. A Chrome with windows is never
 * passed on, because a handoff leaves them in other sizes and states.
 * Pass `{ fresh: true }` for a Pillion that no other file has used or will use.
 */
export function sharePillion(pages, settings = {}, { fresh = false } = {}) {
  const { PILLION_DISPLAY = 'headless', ...others } = settings;
  const reused = !fresh && Object.keys(others).length === 0 && PILLION_DISPLAY === 'headless';
  const lanes = [];
  const shared = {
    /** A lane of `agent`, or else of the shared client. */
    async lane(args, agent = shared.agent) {
      const lane = await agent.lane(args);
      lanes.push(lane);
      return lane;
    },
    /** A lane whose tab is at one of the site's paths. */
    async laneAt(path, args, agent) {
      const lane = await shared.lane(args, agent);
      await lane.open(shared.site.url(path));
      return lane;
    },
  };
  beforeAll(async () => {
    shared.site = await startSite(pages);
    shared.pillion = reused ? pillionOfWorker() : makePillion(settings);
    shared.agent = await shared.pillion.connect();
  });
  afterEach(async () => {
    // A test may have ended its lane, or its client.
    await Promise.allSettled(lanes.splice(0).map((lane) => lane.call('destroyLane')));
    shared.pillion.checkLog();
  });
  afterAll(async () => {
    shared.site.close();
    await (reused ? resetForNextFile(shared) : shared.pillion.end());
  });
  return shared;
}

function pillionOfWorker() {
  const scratch = path.join(inject('sharedFolder'), process.env.VITEST_POOL_ID);
  // If the run is killed, nothing stops this Pillion but its own idle time.
  return makePillion({ PILLION_DISPLAY: 'headless', PILLION_IDLE_STOP: '180' }, { scratch });
}

/** Removes what a file's tests left. A Pillion that they stopped, locked, showed or damaged is ended instead. */
async function resetForNextFile({ pillion, agent }) {
  const { PILLION_STATE: state, HOME } = pillion.env;
  const { supervisor, browser, lanes, claims, warnings = [] } = await pillion.status();
  const healthy = supervisor === 'running' && browser === 'running' && claims === 0 && warnings.length === 0;
  if (!healthy || !agent.client.transport || fs.existsSync(path.join(state, 'lock.json'))) return pillion.end();

  const open = new Set([...lanes.map(({ lane }) => lane), 'orphan']);
  await Promise.all([...open].map((lane) => agent.text('destroyLane', { lane })));
  await Promise.all([askChrome(state, 'Storage.clearCookies'), pillion.disconnect()]);
  empty(pillion.folder, (name) => name === 'state');
  // The hidden files in these folders are Chrome's.
  for (const folder of [HOME, path.join(state, 'downloads'), path.join(state, 'results')])
    empty(folder, (name) => name.startsWith('.'));
  pillion.checkLog();
}

function empty(folder, isKept) {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    if (!isKept(name)) fs.rmSync(path.join(folder, name), { recursive: true });
}

/** A Pillion for the running test alone. A concurrent test must pass its context. */
export function ownPillion(settings, context = { onTestFinished }) {
  const pillion = makePillion(settings);
  context.onTestFinished(pillion.end);
  return pillion;
}

export async function ownSite(pages, context = { onTestFinished }) {
  const site = await startSite(pages);
  context.onTestFinished(site.close);
  return site;
}

/** Pages that set a cookie with no expiry, as many logins do, and show what the browser sends. */
export const cookiePages = {
  '/set': (_, response) =>
    response.writeHead(200, { 'set-cookie': 'user=ann; HttpOnly', 'content-type': 'text/html' }).end('set'),
  '/who': (request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.headers.cookie ?? 'nobody'),
};

/** Gives the cookies that a lane sends to a site that serves `cookiePages`, or `nobody` if it sends none. */
export async function whoIs(lane, site) {
  await lane.open(site.url('/who'));
  return (await lane.call('evaluate', { expression: 'document.body.innerText' })).returned;
}
