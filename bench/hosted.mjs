import path from 'node:path';
import { root } from '../scripts/bundling.mjs';
import { connectHttp, LOOPBACK_SITES, makeKey, startHosted } from '../test/support/hosted.js';
import { childrenOf, memoryOf } from './proc.mjs';
import { median, ms, ratio, sample } from './timing.mjs';

/** BENCH_SCALE=0.1 makes a trial run of a tenth the size. */
const scaled = (count) => Math.ceil(count * Number(process.env.BENCH_SCALE ?? 1));
const [WARM_UP, ROUNDS, CALLS] = [scaled(300), scaled(30), 20];
const [KEYS, CALLS_EACH] = [scaled(50), 100];
/** The limit of a replica in deploy/. */
const REPLICA_MB = 4295;
const SMALL_PAGE = `<title>Count</title><h1>A small page</h1><button onclick="this.textContent++">0</button>`;

/** The same warm calls over both transports, each against a Pillion of its own under the same guard. */
export function hostedCall(fixture) {
  const flags = [...LOOPBACK_SITES, '--allow', 'script'];
  return withServer(fixture, 1, flags, async ([overHttp]) => {
    const url = fixture.site.url();
    const lanes = await Promise.all([
      laneAt(overHttp, url),
      fixture.connect({}, flags).then(({ client }) => laneAt(client, url)),
    ]);
    const calls = [
      ['observe', (lane) => lane('observe')],
      ["a script that reads the page's title", (lane) => lane('script', { source: 'return page.title()' })],
      ['setTtl, which never reaches Chrome', (lane) => lane('setTtl', { minutes: 30 })],
    ];
    const figures = [];
    for (const [name, call] of calls) {
      const times = lanes.map(() => []);
      for (const lane of lanes) await sample(WARM_UP, () => call(lane));
      // The two take short turns, so that other load on the machine affects both equally.
      for (let round = 0; round < ROUNDS; round++)
        for (const [index, lane] of lanes.entries()) times[index].push(...(await sample(CALLS, () => call(lane))));
      figures.push(ratio(`HTTP / stdio: ${name}`, ...times.map(median), 2));
    }
    // The last figure only shows the transport's own cost, so it has no target.
    return figures.with(-1, { name: figures.at(-1).name, value: figures.at(-1).value });
  });
}

/** Every key at once, each calling as fast as it is answered: an `act` that clicks, then four `observe`s that check it. */
export function hostedLoad(fixture) {
  fixture.site.pages['/small'] = SMALL_PAGE;
  return withServer(fixture, KEYS, LOOPBACK_SITES, async (clients, server) => {
    const url = fixture.site.url('/small');
    await (await laneAt(clients[0], url))('destroyLane');
    const empty = memoryUnder(server.pid);
    const lanes = [];
    for (const client of clients) lanes.push(await laneAt(client, url));

    const errors = [];
    const work = (lane) => {
      let made = 0;
      return sample(CALLS_EACH, async () => {
        const shows = `button "${Math.floor(made / 5) + 1}"`;
        const call = made++ % 5 ? lane('observe') : lane('act', { steps: [{ do: 'click', selector: 'button' }] });
        const reply = await call.catch(({ message }) => message);
        if (!reply.includes(shows)) errors.push(reply);
      });
    };
    const began = performance.now();
    const times = (await Promise.all(lanes.map(work))).flat().toSorted((a, b) => a - b);
    const rate = times.length / ((performance.now() - began) / 1000);
    const perLane = (memoryUnder(server.pid) - empty) / KEYS;
    const percentile = (part) => ms(times[Math.floor(times.length * part)]);
    const failed = [errors.length, ...errors.slice(0, 1)].join(', such as ');
    return [
      {
        name: `errors in ${times.length} calls by ${KEYS} keys`,
        value: failed,
        target: 'none',
        met: errors.length === 0,
      },
      { name: 'latency: median, 95th, 99th percentile', value: [0.5, 0.95, 0.99].map(percentile).join(', ') },
      { name: 'calls a second', value: rate.toFixed(0) },
      { name: 'memory with no lane (PSS, every process)', value: `${empty.toFixed(0)} MB` },
      { name: 'memory for each lane', value: `${perLane.toFixed(0)} MB` },
      { name: "such lanes in a replica's 4 GiB", value: String(Math.floor((REPLICA_MB - empty) / perLane)) },
    ];
  });
}

async function withServer(fixture, count, flags, measure) {
  const keys = Array.from({ length: count }, makeKey);
  const own = {
    PILLION_STATE: path.join(fixture.folder, 'hosted'),
    PILLION_API_KEYS: keys.join(),
    PILLION_KEY_RATE: '1000000',
  };
  const command = [process.execPath, path.join(root, 'dist', 'pillion.js'), 'serve', '--http', '0', ...flags];
  const server = await startHosted(command, { env: { ...fixture.env, ...own } });
  fixture.atEnd(() => server.signal());
  const clients = await Promise.all(keys.map((key) => connectHttp(server.url('/mcp'), { 'x-api-key': key })));
  for (const client of clients) fixture.atEnd(() => client.close());
  return measure(clients, server);
}

/** Opens a lane at a page, and gives a way to call in it. */
async function laneAt(client, url) {
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  const lane = await call('openLane', {});
  await call('navigate', { lane, url });
  return (name, args) => call(name, { lane, ...args });
}

function memoryUnder(pid) {
  try {
    return childrenOf(pid).reduce((sum, child) => sum + memoryUnder(child.pid), memoryOf(pid).pss);
  } catch {
    // The process ended after it was listed.
    return 0;
  }
}
