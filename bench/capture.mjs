import { childrenOf, memoryOf } from './proc.mjs';
import { median, ratio } from './timing.mjs';

const REQUESTS = 200;
const TURNS = 25;
const FLOOD = 50_000;
const BATCH = 1000;
/** Several times what the logs keep, so that they are full and the heaps have grown to their working size. */
const FULL = 10_000;
/** What two readings of the same state may differ by, as collections come and go. */
const NOISE = 1.1;

const resource = (_, n) => (n % 2 ? `<img src="/image?${n}">` : `<script async src="/script?${n}"></script>`);
const answer = (type, body) => (_, response) =>
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);

/** A page's own load time in a lane, against that in a second Chrome which only a bare client drives. Both are headless. */
export async function captureTime(rig) {
  const { site } = rig;
  let report;
  Object.assign(site.pages, {
    '/image': answer('image/svg+xml', `<svg xmlns="http://www.w3.org/2000/svg"><!--${'x'.repeat(2000)}--></svg>`),
    '/script': answer('text/javascript', `//${'x'.repeat(2000)}`),
    '/many': `<script>onload = () => fetch('/loaded?' + performance.now())</script>${Array.from({ length: REQUESTS - 1 }, resource).join('')}`,
    '/loaded'(request, response) {
      response.end();
      report(Number(request.url.split('?')[1]));
    },
  });
  const timeOf = async (go) => {
    const loaded = new Promise((resolve) => {
      report = resolve;
    });
    await go(site.url('/many'));
    return loaded;
  };

  const agent = await rig.connect({ PILLION_DISPLAY: 'headless' });
  const lane = await agent.call('openLane', {});
  await agent.call('navigate', { lane, url: site.url() });
  const bare = await rig.bareTab();
  const ways = {
    lane: (url) => agent.call('navigate', { lane, url }),
    bare: (url) => bare.send('Network.disable').then(() => bare.send('Page.navigate', { url })),
    listening: (url) => bare.send('Network.enable').then(() => bare.send('Page.navigate', { url })),
  };
  const times = { lane: [], bare: [], listening: [] };
  for (let turn = -3; turn < TURNS; turn++)
    for (const [way, go] of Object.entries(ways)) {
      const time = await timeOf(go);
      if (turn >= 0) times[way].push(time);
    }
  await agent.call('traffic', { lane, clear: true });
  await timeOf(ways.lane);
  const recorded = Number((await agent.call('traffic', { lane })).match(/^traffic (\d+)/m)[1]);
  if (recorded < REQUESTS) throw new Error(`only ${recorded} requests were recorded`);
  const against = (way) => ratio(`${REQUESTS} requests, a lane / ${way}`, median(times.lane), median(times[way]), 1.15);
  return [against('bare'), { ...against('listening'), target: undefined, met: undefined }];
}

/** The supervisor's memory after 50,000 requests and console lines, against that with its logs just full. */
export async function captureMemory(rig) {
  rig.site.pages['/item'] = answer('application/json', JSON.stringify({ words: 'x'.repeat(1000) }));
  const agent = await rig.connect();
  const lane = await agent.call('openLane', {});
  await agent.call('navigate', { lane, url: rig.site.url() });
  const { pids } = await rig.status();
  const expression = `await Promise.all(Array.from({ length: 5 }, async () => {
    for (let n = 0; n < ${BATCH / 5}; n++) console.log('item', n, await (await fetch('/item?' + Math.random())).json());
  }))`;
  const treeOf = (pid) => [pid, ...childrenOf(pid).flatMap((child) => treeOf(child.pid))];
  const readings = [];
  for (let sent = 0; sent < FLOOD; sent += BATCH) {
    await agent.call('evaluate', { lane, expression });
    const chrome = treeOf(pids.chrome).reduce((sum, pid) => sum + memoryOf(pid).pss, 0);
    readings.push({ supervisor: memoryOf(pids.supervisor).pss, chrome });
  }
  for (const tool of ['traffic', 'console']) {
    const dropped = Number((await agent.call(tool, { lane })).match(/^dropped (\d+)/m)?.[1]);
    if (!(dropped >= FLOOD - 1000)) throw new Error(`${tool} heard too little: it dropped ${dropped}`);
  }
  const figure = (part) => {
    const peak = (some) => Math.max(...some.map((reading) => reading[part]));
    const [full, end] = [peak(readings.slice(0, FULL / BATCH)), peak(readings.slice(-FULL / BATCH))];
    const value = `${(end / full).toFixed(2)}x (${end.toFixed(0)} MB / ${full.toFixed(0)} MB)`;
    return { name: `${part}, after ${FLOOD} / after ${FULL}`, value, met: end / full <= NOISE };
  };
  return [
    { ...figure('supervisor'), target: `no higher, within ${NOISE}x` },
    { ...figure('chrome'), met: undefined },
  ];
}
