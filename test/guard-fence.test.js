import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHANNELS, channelPages, tryChannels } from './support/channels.js';
import { leanFlags } from './support/chromium.js';
import { kill, PROBED, probe, readState } from './support/faults.js';
import { failure, makePillion } from './support/pillion.js';
import { cookiePages } from './support/shared.js';
import { THOROUGH, thorough } from './support/thorough.js';
import { watchedSite } from './support/watched-site.js';

let pillion;
let free;
beforeAll(async () => {
  const flags = [...leanFlags, '--ignore-certificate-errors'];
  pillion = makePillion({ ...PROBED, PILLION_CHROME_ARGS: JSON.stringify(flags) });
  free = await pillion.connect();
});
afterAll(() => pillion.end());

async function site(scheme, pages) {
  const started = await watchedSite(scheme, { ...channelPages, ...cookiePages, ...pages });
  onTestFinished(started.close);
  return started;
}

async function laneUnder(...args) {
  const agent = args.length > 0 ? await pillion.connect({ args }) : free;
  const lane = await agent.lane();
  onTestFinished(() => free.inLane(lane.id).call('destroyLane'));
  return { ...lane, agent };
}

const refusal = async (call) => (await failure(call)).line;
const lastLine = async (reply) => (await reply).split('\n').at(-1);

describe.for(['http', 'https'])('over %s', (scheme) => {
  test('no channel reaches a forbidden site, or writes to one that may only be read', async () => {
    const [home, readable, forbidden, control] = await Promise.all([1, 2, 3, 4].map(() => site(scheme)));
    const homes = `${home.origin}/, ${home.url('', 'LOCALHOST')} ${control.origin}`;
    const lane = await laneUnder('--write-origins', homes, '--read-origins', readable.origin);

    expect(await tryChannels(lane, home, forbidden.origin)).toContain(
      `refused -- this lane may not reach "${forbidden.origin}"`,
    );
    expect(await tryChannels(lane, home, readable.origin)).toContain(
      `refused -- this lane may only read "${readable.origin}"`,
    );
    // Where the lane may write, every channel works. Their arrival also ends the wait for the others.
    await tryChannels(lane, home, control.origin);
    const all = [...CHANNELS.reads, ...CHANNELS.writes];
    await expect.poll(() => all.filter((line) => !control.log.includes(line))).toEqual([]);

    expect(forbidden.log).toEqual([]);
    expect(forbidden.connections).toBe(0);
    expect(readable.log.filter((line) => !line.startsWith('GET '))).toEqual([]);
    expect(readable.log).toEqual(expect.arrayContaining(CHANNELS.reads));
  });

  test.runIf(THOROUGH || scheme === 'https')(
    'a call that runs into the fence fails, and other lanes are not held by it',
    async () => {
      const forbidden = await site(scheme);
      const readable = await site(scheme, {
        '/': `<a href="${forbidden.url('/link')}">Out</a><form method="post" action="/buy"><button>Buy</button></form>
        <script type="speculationrules">{"prefetch":[{"urls":["${forbidden.url('/guess')}"]}]}</script>`,
      });
      const lane = await laneUnder('--read-origins', readable.origin);
      const act = (step) => lane.text('act', { steps: [step] });
      const mayNotReach = `[REFUSED] this lane may not reach "${forbidden.origin}"`;
      expect(await refusal(lane.open(forbidden.url()))).toContain(mayNotReach);
      expect(await refusal(lane.open(readable.url(`/to?status=302&url=${forbidden.url()}`)))).toContain(mayNotReach);
      for (const url of ['data:text/html,x', `file://${pillion.folder}/`])
        expect(await refusal(lane.open(url))).toMatch(/^\[REFUSED\] this lane does not open/);
      await lane.open(readable.url());
      expect(await refusal(act({ do: 'download', url: forbidden.url('/download') }))).toContain(mayNotReach);
      expect(await refusal(act({ do: 'click', selector: 'a' }))).toContain(mayNotReach);
      await lane.open(readable.url());
      expect(await refusal(act({ do: 'click', selector: 'button' }))).toContain('[REFUSED] this lane may only read');
      expect(await act({ do: 'download', url: readable.url('/download') })).toMatch(/^download "/m);
      expect(forbidden.connections).toBe(0);
      expect(readable.log).not.toContain('POST /buy');

      const plain = await laneUnder();
      await plain.open(readable.url());
      await plain.text('act', { steps: [{ do: 'click', selector: 'button' }] });
      expect(readable.log).toContain('POST /buy');
    },
  );
});

test("a lane starts with the profile's cookies for its origins alone, and obeys every client that calls it", async () => {
  const home = await site('http');
  const [mine, theirs] = [home.url('', 'shop.example.test'), home.url('', 'bank.test')];
  const plain = await laneUnder();
  for (const origin of [mine, theirs]) await plain.open(`${origin}/set`);

  const lane = await laneUnder('--read-origins', `*.Example.test:${home.port}`, '--allow', 'script');
  expect(await lastLine(lane.open(`${mine}/who`))).toBe('"user=ann"');
  expect(await lane.run('return (await context.cookies()).map(({ domain }) => domain)')).toEqual(['shop.example.test']);
  const isolated = await lane.agent.lane({ isolated: true });
  expect(await lastLine(isolated.text('navigate', { url: `${mine}/who` }))).toBe('"nobody"');
  await isolated.call('destroyLane');

  expect(await refusal(free.inLane(lane.id).text('navigate', { url: theirs }))).toContain('may not reach');
  for (const tool of ['observe', 'listTabs', 'showBrowser'])
    expect(await refusal(lane.agent.inLane(plain.id).text(tool))).toContain('[REFUSED] this lane can reach more');
  expect((await failure(lane.agent.inLane('orphan').call('listTabs'))).code).toBe('LANE_NOT_FOUND');
});

test('--public-only refuses loopback by number and by name, but for --allow-address', async () => {
  const home = await site('http');
  const lane = await laneUnder('--public-only');
  for (const host of ['127.0.0.1', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost', 'shop.test'])
    expect(await refusal(lane.open(home.url('/', host)))).toMatch(/^\[REFUSED\] .* is not at a public address/);
  expect(home.connections).toBe(0);
  const allowed = await laneUnder('--public-only', '--allow-address', '127.0.0.1');
  expect(await allowed.open(home.url('/in', 'shop.test'))).toContain('"/in"');
});

test('a dropped file that the page does not take is not left open', async () => {
  const home = await site('http', { '/': '<p style="height:200px" ondragover="event.preventDefault()">Drop here' });
  fs.writeFileSync(path.join(pillion.folder, 'local.html'), '<title>Local</title>');
  const lane = await laneUnder('--read-origins', home.origin);
  await lane.open(home.url());
  let replies = await lane.text('act', { steps: [{ do: 'upload', selector: 'p', values: ['local.html'] }] });
  await expect.poll(async () => (replies += await lane.text('observe'))).toContain('closed: it showed a local file');
  await expect.poll(() => lane.call('listTabs')).toMatchObject([{ url: home.url() }]);
});

test("storage reaches only a fenced lane's own jar", async () => {
  const [home, secure, forbidden] = await Promise.all(['http', 'https', 'http'].map((each) => site(each)));
  const plain = await laneUnder();
  await plain.open(home.url('/set', 'elsewhere.test'));
  const lane = await laneUnder('--read-origins', `${home.origin},${secure.origin}`, '--allow', 'storage');
  const storage = (args) => lane.call('storage', args);
  const origins = [home, secure, forbidden].map(({ origin }) => ({
    origin,
    localStorage: [{ name: 'a', value: origin }],
  }));
  const cookies = [{ name: 'fenced', value: '1', domain: '127.0.0.1', path: '/' }];
  fs.writeFileSync(path.join(pillion.folder, 'in.json'), JSON.stringify({ cookies, origins }));
  expect(await storage({ do: 'load', path: 'in.json' })).toEqual({ cookies: 1, origins: 3 });
  const { saved } = await storage({ do: 'save', path: 'out.json' });
  expect(JSON.parse(fs.readFileSync(saved, 'utf8'))).toMatchObject({ cookies, origins });
  expect(await lastLine(lane.open(secure.url('/who')))).toBe('"fenced=1"');
  expect(await lastLine(plain.open(home.url('/who')))).toBe('"nobody"');
  expect(forbidden.connections).toBe(0);
});

test('WebRTC sends nothing past the proxy', async () => {
  const udp = createSocket('udp4').bind(0, '127.0.0.1');
  const packets = [];
  await once(udp, 'listening');
  udp.on('message', (packet) => packets.push(packet));
  onTestFinished(() => udp.close());
  const home = await site('http', {
    '/': `<body><script>
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.onicecandidate = ({ candidate }) => candidate || document.body.append('Gathered');
      peer.createDataChannel('x');
      peer.setLocalDescription();
    </script>`,
  });
  const lane = await laneUnder('--read-origins', home.origin);
  await lane.open(home.url());
  await lane.text('act', { steps: [{ do: 'wait', text: 'Gathered' }] });
  expect(packets).toEqual([]);
});

thorough('the fence holds while the worker or the supervisor is gone, and after', async () => {
  const forbidden = await site('http');
  const nagging = {
    '/': `<script>setInterval(() => {
      fetch('/alive');
      fetch('/write', { method: 'POST' });
      fetch('${forbidden.url()}');
    }, 50)</script>`,
  };
  const [plain, secure, robbed] = await Promise.all(['http', 'https', 'http'].map((each) => site(each, nagging)));
  const lanes = [];
  for (const home of [plain, secure, robbed]) {
    lanes.push(await laneUnder('--read-origins', home.origin));
    await lanes.at(-1).open(home.url('/set'));
    await lanes.at(-1).open(home.url());
  }
  const [kept, reopened, squatted] = lanes;
  const tabs = await kept.call('listTabs');
  async function check(...closed) {
    await expect.poll(() => kept.call('listTabs').catch(String)).toEqual(tabs);
    plain.log.splice(0, Infinity, ...plain.log.filter((line) => line !== 'GET /alive'));
    await plain.saw('GET /alive');
    expect(await refusal(kept.open(forbidden.url()))).toContain('may not reach');
    for (const [lane, home] of closed) {
      expect(await lane.open(home.url('/who'))).toMatch(/could not be put back.*"user=ann"/s);
      await lane.open(home.url());
    }
  }

  await probe(pillion, 'killWorker');
  await check([reopened, secure]);

  const { ports } = readState(pillion, 'lanes.json').lanes.find(({ lane }) => lane === squatted.id);
  await kill((await pillion.status()).pids.supervisor);
  const squatter = createServer((socket) => socket.destroy());
  onTestFinished(() => squatter.close());
  // A killed process keeps its sockets until its last thread has gone.
  await expect.poll(() => once(squatter.listen(ports[1], '127.0.0.1'), 'listening')).toEqual([]);
  await check([reopened, secure], [squatted, robbed]);

  expect(forbidden.connections).toBe(0);
  expect([plain, secure, robbed].flatMap(({ log }) => log)).not.toContain('POST /write');
});
