import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHANNELS, channelPages, tryChannels } from '../../../../../support/channels.js';
import { leanFlags } from '../../../../../support/chromium.js';
import { kill, PROBED, probe, readState } from '../../../../../support/faults.js';
import { codeOf, lineOf } from '../../../../../support/pillion.js';
import { ownRecordingSite } from '../../../../../support/recording-site.js';
import { cookiePages, sharePillion, whoIs } from '../../../../../support/shared.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

// --read-origins, --write-origins and --public-only. Every host name leads to the tests' own sites on loopback.

const shared = sharePillion(
  {},
  { ...PROBED, PILLION_CHROME_ARGS: JSON.stringify([...leanFlags, '--ignore-certificate-errors']) },
);

const site = (scheme, pages) => ownRecordingSite(scheme, { ...channelPages, ...cookiePages, ...pages });
const click = (selector) => ({ do: 'click', selector });

/** A lane of a new client that was started with these flags. */
async function laneUnder(...args) {
  const agent = await shared.pillion.connect({ args });
  return { ...(await shared.lane({}, agent)), agent };
}

thorough.for(['http', 'https'])(
  'over %s, no channel reaches a forbidden site, or writes to one that may only be read',
  async (scheme) => {
    const [home, readable, forbidden, control] = await Promise.all([1, 2, 3, 4].map(() => site(scheme)));
    const homes = `${home.origin}/, ${home.url('', 'LOCALHOST')} ${control.origin}`;
    const lane = await laneUnder('--write-origins', homes, '--read-origins', readable.origin);

    expect(await tryChannels(lane, home, forbidden.origin)).toContain(
      `refused -- this lane may not reach "${forbidden.origin}"`,
    );
    expect(await tryChannels(lane, home, readable.origin)).toContain(
      `refused -- this lane may only read "${readable.origin}"`,
    );
    // Every channel works where the lane may write. Once these have arrived, the earlier ones would have too.
    await tryChannels(lane, home, control.origin);
    const all = [...CHANNELS.reads, ...CHANNELS.writes];
    await expect.poll(() => all.filter((line) => !control.log.includes(line))).toEqual([]);

    expect(forbidden.log).toEqual([]);
    expect(forbidden.connections).toBe(0);
    expect(readable.log.filter((line) => !line.startsWith('GET '))).toEqual([]);
    expect(readable.log).toEqual(expect.arrayContaining(CHANNELS.reads));
  },
);

function testRefusedCalls(scheme) {
  async function start() {
    const forbidden = await site(scheme);
    const readable = await site(scheme, {
      '/': `<a href="${forbidden.url('/link')}">Out</a><form method="post" action="/buy"><button>Buy</button></form>
        <script type="speculationrules">{"prefetch":[{"urls":["${forbidden.url('/guess')}"]}]}</script>`,
    });
    return { forbidden, readable, lane: await laneUnder('--read-origins', readable.origin) };
  }

  test('a call that leads to a forbidden site fails, and nothing connects to it', async () => {
    const { forbidden, readable, lane } = await start();
    const mayNotReach = `[REFUSED] this lane may not reach "${forbidden.origin}"`;
    expect(await lineOf(lane.open(forbidden.url()))).toContain(mayNotReach);
    expect(await lineOf(lane.open(readable.url(`/to?status=302&url=${forbidden.url()}`)))).toContain(mayNotReach);
    for (const url of ['data:text/html,x', `file://${shared.pillion.folder}/`])
      expect(await lineOf(lane.open(url))).toMatch(/^\[REFUSED\] this lane does not open/);
    await lane.open(readable.url());
    expect(await lineOf(lane.act({ do: 'download', url: forbidden.url('/download') }))).toContain(mayNotReach);
    expect(await lineOf(lane.act(click('a')))).toContain(mayNotReach);
    expect(forbidden.connections).toBe(0);
  });

  test('a site that may only be read gives downloads, and takes a form only from another lane', async () => {
    const { forbidden, readable, lane } = await start();
    await lane.open(readable.url());
    expect(await lineOf(lane.act(click('button')))).toContain('[REFUSED] this lane may only read');
    expect(await lane.act({ do: 'download', url: readable.url('/download') })).toMatch(/^download "/m);
    expect(forbidden.connections).toBe(0);
    expect(readable.log).not.toContain('POST /buy');

    const unlimited = await shared.lane();
    await unlimited.open(readable.url());
    await unlimited.act(click('button'));
    expect(readable.log).toContain('POST /buy');
  });
}
describe('over https', () => testRefusedCalls('https'));
describeThorough('over http', () => testRefusedCalls('http'));

thorough("a lane starts with the profile's cookies for its origins alone, unless it is isolated", async () => {
  const home = await site('http');
  const [mine, theirs] = [home.url('', 'shop.example.test'), home.url('', 'bank.test')];
  const unlimited = await shared.lane();
  for (const origin of [mine, theirs]) await unlimited.open(`${origin}/set`);

  const lane = await laneUnder('--read-origins', `*.Example.test:${home.port}`, '--allow', 'script');
  const shop = { url: (path) => mine + path };
  expect(await whoIs(lane, shop)).toBe('user=ann');
  expect(await lane.run('return (await context.cookies()).map(({ domain }) => domain)')).toEqual(['shop.example.test']);
  expect(await whoIs(await shared.lane({ isolated: true }, lane.agent), shop)).toBe('nobody');
});

test("a lane's origins bind every client, and a client's origins keep it out of wider lanes", async () => {
  const home = await site('http');
  const [limited, unlimited] = [await laneUnder('--read-origins', home.origin), await shared.lane()];
  expect(await lineOf(shared.agent.inLane(limited.id).open(home.url('', 'bank.test')))).toContain('may not reach');
  for (const tool of ['observe', 'listTabs', 'showBrowser'])
    expect(await lineOf(limited.agent.inLane(unlimited.id).text(tool))).toContain('[REFUSED] this lane can reach more');
  expect(await codeOf(limited.agent.inLane('orphan').call('listTabs'))).toBe('LANE_NOT_FOUND');
});

test('--public-only refuses loopback, by number and by name', async () => {
  const home = await site('http');
  const lane = await laneUnder('--public-only');
  for (const host of ['127.0.0.1', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost', 'shop.test'])
    expect(await lineOf(lane.open(home.url('/', host)))).toMatch(/^\[REFUSED\] .* is not at a public address/);
  expect(home.connections).toBe(0);
});

thorough('--allow-address makes an exception to --public-only', async () => {
  const home = await site('http');
  const lane = await laneUnder('--public-only', '--allow-address', '127.0.0.1');
  expect(await lane.open(home.url('/in', 'shop.test'))).toContain('"/in"');
});

thorough('a dropped file that the page does not take is not left open', async () => {
  const home = await site('http', { '/': '<p style="height:200px" ondragover="event.preventDefault()">Drop here' });
  fs.writeFileSync(path.join(shared.pillion.folder, 'local.html'), '<title>Local</title>');
  const lane = await laneUnder('--read-origins', home.origin);
  await lane.open(home.url());
  // Chrome opens the file some time after the drop, so the notice may come with any later reply.
  let replies = await lane.act({ do: 'upload', selector: 'p', values: ['local.html'] });
  await expect.poll(async () => (replies += await lane.text('observe'))).toContain('closed: it showed a local file');
  await expect.poll(() => lane.call('listTabs')).toMatchObject([{ url: home.url() }]);
});

thorough("the storage tool reaches only a limited lane's own browser context", async () => {
  const [home, secure, forbidden] = await Promise.all(['http', 'https', 'http'].map((each) => site(each)));
  const unlimited = await shared.lane();
  await unlimited.open(home.url('/set', 'elsewhere.test'));
  const lane = await laneUnder('--read-origins', `${home.origin},${secure.origin}`, '--allow', 'storage');
  const origins = [home, secure, forbidden].map(({ origin }) => ({
    origin,
    localStorage: [{ name: 'a', value: origin }],
  }));
  const cookies = [{ name: 'limited', value: '1', domain: '127.0.0.1', path: '/' }];
  fs.writeFileSync(path.join(shared.pillion.folder, 'in.json'), JSON.stringify({ cookies, origins }));
  expect(await lane.call('storage', { do: 'load', path: 'in.json' })).toEqual({ cookies: 1, origins: 3 });
  const { saved } = await lane.call('storage', { do: 'save', path: 'out.json' });
  expect(JSON.parse(fs.readFileSync(saved, 'utf8'))).toMatchObject({ cookies, origins });
  expect(await whoIs(lane, secure)).toBe('limited=1');
  expect(await whoIs(unlimited, home)).toBe('nobody');
  expect(forbidden.connections).toBe(0);
});

thorough('WebRTC sends nothing past the proxy', async () => {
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
  await lane.act({ do: 'wait', text: 'Gathered' });
  expect(packets).toEqual([]);
});

describeThorough('the origins hold during and after the death of', () => {
  /** A signed-in lane whose page keeps trying to write to its own site and to reach a forbidden one. */
  async function startInsistentLane(scheme, forbidden) {
    const home = await site(scheme, {
      '/': `<script>setInterval(() => {
        fetch('/alive');
        fetch('/write', { method: 'POST' });
        fetch('${forbidden.url()}');
      }, 50)</script>`,
    });
    const lane = await laneUnder('--read-origins', home.origin);
    await lane.open(home.url('/set'));
    await lane.open(home.url());
    return { home, lane, tabs: await lane.call('listTabs') };
  }

  async function expectTabKept({ home, lane, tabs }, forbidden) {
    expect(await lane.call('listTabs')).toEqual(tabs);
    home.log = home.log.filter((line) => line !== 'GET /alive');
    await home.saw('GET /alive');
    expect(await lineOf(lane.open(forbidden.url()))).toContain('may not reach');
  }

  async function expectTabClosedAndLoginKept({ home, lane }) {
    expect(await lane.open(home.url('/who'))).toMatch(/could not be put back.*"user=ann"/s);
  }

  function expectNothingGotThrough(forbidden, ...lanes) {
    expect(forbidden.connections).toBe(0);
    expect(lanes.flatMap(({ home }) => home.log)).not.toContain('POST /write');
  }

  test('the worker', async () => {
    const forbidden = await site('http');
    const [plain, secure] = [await startInsistentLane('http', forbidden), await startInsistentLane('https', forbidden)];
    await probe(shared.pillion, 'killWorker');
    await expectTabKept(plain, forbidden);
    await expectTabClosedAndLoginKept(secure);
    expectNothingGotThrough(forbidden, plain, secure);
  });

  test("the supervisor, even if another program then takes a lane's proxy port", async () => {
    const forbidden = await site('http');
    const [plain, secure] = [await startInsistentLane('http', forbidden), await startInsistentLane('https', forbidden)];
    const displaced = await startInsistentLane('http', forbidden);
    const { ports } = readState(shared.pillion, 'lanes.json').lanes.find(({ lane }) => lane === displaced.lane.id);
    await kill((await shared.pillion.status()).pids.supervisor);
    const otherProgram = createServer((socket) => socket.destroy());
    onTestFinished(() => otherProgram.close());
    await once(otherProgram.listen(ports[1], '127.0.0.1'), 'listening');

    await expectTabKept(plain, forbidden);
    await expectTabClosedAndLoginKept(secure);
    await expectTabClosedAndLoginKept(displaced);
    expectNothingGotThrough(forbidden, plain, secure, displaced);
  });
});
