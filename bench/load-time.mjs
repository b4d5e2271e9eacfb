import { setTimeout as sleep } from 'node:timers/promises';
import { startRecordingSite } from '../test/support/recording-site.js';
import { median, ratio } from './timing.mjs';

const REQUESTS = 200;
const WARM_TURNS = 2;
const TURNS = 13;
/** A site that takes this long over each answer leaves the cores some slack. Its times vary far less. */
const SLOW = { ms: 20, turns: 5 };
/** The pause in which the Chrome that was timed last finishes drawing and collecting garbage. */
const REST_MS = 100;
const FLAGS = ['--ignore-certificate-errors'];
const FILLER = 'x'.repeat(2000);
/** The images are GIFs, because each SVG is a document, whose cost would hide everything else. */
const GIF = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');

export async function captureTime(fixture) {
  return compare(fixture, await fixture.bareTab(FLAGS), { name: 'an ordinary lane', scheme: 'http', most: 1.15 });
}

export async function guardedTime(fixture) {
  const bare = await fixture.bareTab(FLAGS);
  const figures = [];
  for (const lane of [
    { name: 'http, may only read', scheme: 'http', flag: '--read-origins' },
    { name: 'https, may write', scheme: 'https', flag: '--write-origins' },
    { name: 'https, may only read', scheme: 'https', flag: '--read-origins', held: true },
  ])
    figures.push(...(await compare(fixture, bare, { ...lane, most: 1.5 })));
  return figures;
}

/** A page's own load time in a lane, against that in a second Chrome which a bare client drives. Both are headless. */
async function compare(fixture, bare, { name, scheme, flag, held, most }) {
  const site = await busySite(scheme);
  fixture.atEnd(site.close);
  const settings = { PILLION_DISPLAY: 'headless', PILLION_CHROME_ARGS: JSON.stringify([...fixture.flags, ...FLAGS]) };
  const agent = await fixture.connect(settings, flag ? [flag, site.origin, '--allow-address', '127.0.0.1'] : []);
  const lane = await agent.call('openLane', {});
  const ways = {
    lane: (url) => agent.call('navigate', { lane, url }),
    async bare(url) {
      await Promise.all([bare.send('Network.disable'), bare.send('Fetch.disable')]);
      await bare.send('Page.navigate', { url });
    },
    // Measures what the CDP domains that this lane needs cost any client. The pattern matches no request.
    async domains(url) {
      await bare.send('Network.enable');
      if (held) await bare.send('Fetch.enable', { patterns: [{ urlPattern: site.url('/never') }] });
      await bare.send('Page.navigate', { url });
    },
  };
  await site.medians(ways, WARM_TURNS);
  const quick = await site.medians(ways, TURNS);
  await agent.call('traffic', { lane, clear: true });
  const slow = await site.medians({ lane: ways.lane, bare: ways.bare }, SLOW.turns, SLOW.ms);
  const recorded = Number((await agent.call('traffic', { lane })).match(/^traffic (\d+)/m)[1]);
  if (recorded < REQUESTS) throw new Error(`only ${recorded} requests were recorded`);
  await agent.call('destroyLane', { lane });

  const aside = (...sides) => ({ ...ratio(...sides), target: undefined, met: undefined });
  return [
    ratio(`${name} / bare`, quick.lane, quick.bare, most),
    aside(`  bare with ${held ? 'Network and Fetch' : 'Network'} on / bare`, quick.domains, quick.bare),
    aside(`  the lane / bare, with answers after ${SLOW.ms} ms`, slow.lane, slow.bare),
  ];
}

/** A fifth of the requests are fetches, which over https are held until their method has been seen. */
function resource(_, n) {
  if (n % 5 === 0) return `<script>waits.push(fetch('/data?${n}').then((answer) => answer.text()))</script>`;
  return n % 2 ? `<img src="/image?${n}">` : `<script async src="/script?${n}"></script>`;
}

async function busySite(scheme) {
  let report, delay;
  const answer = (type, body) => async (_, response) => {
    if (delay) await sleep(delay);
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
  };
  const site = await startRecordingSite(scheme, {
    '/image': answer('image/gif', Buffer.concat([GIF, Buffer.from(FILLER)])),
    '/script': answer('text/javascript', `//${FILLER}`),
    '/data': answer('text/plain', FILLER),
    '/': `<script>var waits = []; onload = () => Promise.all(waits).then(() => fetch('/loaded?' + performance.now()))</script>
      ${Array.from({ length: REQUESTS - 1 }, resource).join('')}`,
    '/loaded'(request, response) {
      response.end();
      report(Number(request.url.split('?')[1]));
    },
  });

  async function timeOf(go) {
    await sleep(REST_MS);
    const loaded = new Promise((resolve) => {
      report = resolve;
    });
    site.log.length = 0;
    const [time] = await Promise.all([loaded, go(site.url())]);
    if (site.log.length < REQUESTS) throw new Error(`only ${site.log.length} requests arrived`);
    return time;
  }

  /** The median load time for each way of navigating. They take turns. */
  async function medians(ways, turns, answerMs = 0) {
    delay = answerMs;
    const times = Object.entries(ways).map(([way, go]) => ({ way, go, all: [] }));
    for (let turn = 0; turn < turns; turn++) for (const { go, all } of times) all.push(await timeOf(go));
    return Object.fromEntries(times.map(({ way, all }) => [way, median(all)]));
  }
  return { ...site, medians };
}
