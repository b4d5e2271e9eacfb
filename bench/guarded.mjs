import { watchedSite } from '../test/support/watched-site.js';
import { median, ratio } from './timing.mjs';

const REQUESTS = 200;
const TURNS = 11;
const FILLER = 'x'.repeat(2000);

const answer = (type, body) => (_, response) =>
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);

/** A fifth of the requests are fetches, which over https are held until their method has been seen. */
function resource(_, n) {
  if (n % 5 === 0) return `<script>waits.push(fetch('/data?${n}').then((answer) => answer.text()))</script>`;
  return n % 2 ? `<img src="/image?${n}">` : `<script async src="/script?${n}"></script>`;
}

/** A page's own load time in a lane that may only read it, against that in a second Chrome which a bare client drives. */
export async function guardedTime(rig) {
  const flags = ['--ignore-certificate-errors'];
  const bare = await rig.bareTab(flags);
  const figures = [];
  for (const scheme of ['http', 'https']) {
    let report;
    const site = await watchedSite(scheme, {
      '/image': answer('image/svg+xml', `<svg xmlns="http://www.w3.org/2000/svg"><!--${FILLER}--></svg>`),
      '/script': answer('text/javascript', `//${FILLER}`),
      '/data': answer('text/plain', FILLER),
      '/': `<script>var waits = []; onload = () => Promise.all(waits).then(() => fetch('/loaded?' + performance.now()))</script>
        ${Array.from({ length: REQUESTS - 1 }, resource).join('')}`,
      '/loaded'(request, response) {
        response.end();
        report(Number(request.url.split('?')[1]));
      },
    });
    const settings = { PILLION_DISPLAY: 'headless', PILLION_CHROME_ARGS: JSON.stringify([...rig.flags, ...flags]) };
    const agent = await rig.connect(settings, ['--read-origins', site.origin, '--allow-address', '127.0.0.1']);
    const lane = await agent.call('openLane', {});
    const ways = {
      lane: (url) => agent.call('navigate', { lane, url }),
      bare: (url) => bare.send('Page.navigate', { url }),
    };
    const times = { lane: [], bare: [] };
    for (let turn = -3; turn < TURNS; turn++) {
      for (const [way, go] of Object.entries(ways)) {
        const loaded = new Promise((resolve) => {
          report = resolve;
        });
        site.log.length = 0;
        const [time] = await Promise.all([loaded, go(site.url())]);
        if (site.log.length < REQUESTS) throw new Error(`only ${site.log.length} requests arrived`);
        if (turn >= 0) times[way].push(time);
      }
    }
    await agent.call('destroyLane', { lane });
    site.close();
    figures.push(
      ratio(`${REQUESTS} requests, ${scheme}: a guarded lane / bare`, median(times.lane), median(times.bare), 1.5),
    );
  }
  return figures;
}
