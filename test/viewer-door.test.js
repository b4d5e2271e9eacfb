import { once } from 'node:events';
import fs from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { siteOf, webAddress } from '../src/core/viewer/site.ts';
import { failure, makePillion } from './support/pillion.js';
import { startSite } from './support/site.js';

const pillion = makePillion({ PILLION_DISPLAY: 'xvnc' });
let agent;
beforeAll(async () => {
  agent = await pillion.connect();
});
afterAll(() => pillion.end());

async function summon(options) {
  const lane = await agent.lane(options);
  onTestFinished(() => lane.call('destroyLane'));
  return { lane, url: (await lane.call('showBrowser')).url };
}

async function get(url, options = {}) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** An open socket with all that it has heard, or the status with which it was refused. */
function dial(url, headers = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers });
  const [news, frames] = [[], []];
  socket.on('message', (data, binary) => (binary ? frames.push(data) : news.push(JSON.parse(data))));
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const say = (message) => socket.send(JSON.stringify(message));
  /** Settles once the server has read everything said so far. */
  const heard = () => once(socket, 'pong', socket.ping());
  return new Promise((resolve, reject) => {
    socket.once('open', () => resolve({ socket, news, frames, closed, say, heard }));
    socket.once('unexpected-response', (_, { statusCode }) => resolve(statusCode)).on('error', reject);
  });
}

test('a wrong token, a foreign Host or a foreign Origin opens no page, file or socket', async () => {
  const { lane, url } = await summon();
  const { port, origin } = new URL(url);
  const wrong = url.replace(/.\/$/, (end) => (end === 'A/' ? 'B/' : 'A/'));
  const foreign = [
    { host: `example.test:${port}` },
    { host: '127.0.0.1:1' },
    { origin: 'http://example.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ];
  for (const name of ['', 'viewer.js', 'viewer.css']) {
    expect((await get(url + name, { headers: { origin } })).status).toBe(200);
    expect(await get(wrong + name)).toMatchObject({ status: 404, body: expect.stringContaining('This is over') });
    for (const headers of foreign) expect((await get(url + name, { headers })).status).toBe(403);
  }
  for (const name of ['socket', 'vnc']) {
    expect(await dial(wrong + name)).toBe(404);
    for (const headers of foreign) expect(await dial(url + name, headers)).toBe(403);
  }
  for (const address of [origin, `${origin}/viewer.js`, `${url}..%2Fsupervisor.js`]) {
    expect((await get(address)).status).toBe(404);
  }
  expect((await get(url, { method: 'POST' })).status).toBe(405);
  expect(new URL((await get(url.slice(0, -1))).headers.location, url.slice(0, -1)).href).toBe(url);
  expect((await lane.call('showBrowser')).state).toBe('shown');
});

test('the page cannot be framed, cached or made to name its link', async () => {
  const { headers } = await get((await summon()).url);
  expect(headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
});

test('a token ends with its handoff: its sockets are told and closed, and the next has another', async () => {
  const { lane, url } = await summon();
  const [line, vnc] = await Promise.all([dial(`${url}socket`), dial(`${url}vnc`)]);
  await expect.poll(() => String(vnc.frames[0])).toMatch(/^RFB /);
  line.say({ type: 'finish', outcome: 'done', note: '' });
  await Promise.all([line.closed, vnc.closed]);
  expect(line.news.at(-1)).toMatchObject({ type: 'scene', over: 'done' });

  expect((await lane.call('showBrowser')).outcome).toBe('done');
  expect((await lane.call('showBrowser')).url).not.toBe(url);
  expect([(await get(url)).status, await dial(`${url}socket`), await dial(`${url}vnc`)]).toEqual([404, 404, 404]);
});

test('malformed and oversized messages leave the handoff as it was', async () => {
  const { lane, url } = await summon();
  const line = await dial(`${url}socket`);
  for (const raw of ['', '{', 'null', '[]', Buffer.from([0xff, 0, 1])]) line.socket.send(raw);
  line.say({ type: 'person.done' });
  line.say({ type: 'pointer', x: 'left' });
  line.say({ type: 'finish', outcome: 'unblocked', note: '' });
  line.say({ type: 'finish', outcome: 'done', note: 'x'.repeat(2001) });
  await line.heard();
  line.socket.send('x'.repeat(1_000_000));
  expect(await line.closed).toBe(1009);
  expect((await lane.call('showBrowser')).state).toBe('awaitingClose');

  (await dial(`${url}socket`)).say({ type: 'finish', outcome: 'done', note: 'x'.repeat(2000) });
  expect((await lane.call('showBrowser', { waitSeconds: 30 })).note).toHaveLength(2000);
});

test('a file past the limit is refused before it is sent, and a name cannot choose its place', async () => {
  const { lane, url } = await summon();
  const put = (address, headers) => get(address, { method: 'PUT', headers });
  const tooLarge = await put(`${url}file?name=a`, { 'content-length': 100_000_001 });
  expect(tooLarge).toMatchObject({ status: 413, body: expect.stringContaining('100 MB') });
  expect((await put(`${url}file?name=a`, { 'transfer-encoding': 'chunked' })).status).toBe(411);
  expect((await put(`${url}file?name=a`, { origin: 'http://example.test' })).status).toBe(403);
  expect((await put(`${(await pillion.cli('watch')).stdout}file?name=a`)).status).toBe(405);

  const { body: id } = await put(`${url}file?name=../../out%00side`);
  const uploads = path.join(pillion.env.PILLION_STATE, 'uploads');
  expect(fs.readdirSync(uploads, { recursive: true })).toEqual([id, expect.stringMatching(`^${id}/[^/]*side$`)]);
  expect((await lane.call('showBrowser')).state).toBe('shown');
  await lane.call('hideBrowser');
  expect((await put(`${url}file?name=a`)).status).toBe(404);
});

test('a page that a phone closes while it is put away is waited for', async () => {
  const { lane, url } = await summon();
  const line = await dial(`${url}socket?device=phone`);
  line.say({ type: 'away', away: true });
  await line.heard();
  await lane.call('showBrowser', { waitSeconds: 2 });
  line.socket.close(1001);
  await expect.poll(async () => (await pillion.status()).lanes[0].states).toContain('handoff.awaitingClose.offline');
});

test('pictures come from Chrome only while a viewer is connected', async () => {
  const { lane } = await summon();
  const { supervisor } = (await pillion.status()).pids;
  const bytesRead = () => Number(fs.readFileSync(`/proc/${supervisor}/io`, 'utf8').match(/rchar: (\d+)/)[1]);
  const expression = `async () => {
    for (let frame = 0; frame < 30; frame++) document.body.textContent = await new Promise(requestAnimationFrame);
  }`;
  const costOfFilm = async () => {
    const before = bytesRead();
    await lane.call('evaluate', { expression });
    return bytesRead() - before;
  };
  await costOfFilm();
  const { stdout } = await pillion.cli('show');
  onTestFinished(() => pillion.cli('hide'));
  // Anything else that the supervisor reads meanwhile counts too, and only a film would count every time.
  const unwatched = Math.min(await costOfFilm(), await costOfFilm(), await costOfFilm());
  const line = await dial(`${stdout}socket?device=narrow`);
  await expect.poll(() => line.frames.length).toBe(1);
  const picture = line.frames[0].length;
  expect(unwatched).toBeLessThan(picture);
  expect(await costOfFilm()).toBeGreaterThan(3 * picture);
  line.socket.close();
  await expect.poll(costOfFilm).toBeLessThan(picture);
});

test('with two handoffs, a viewer loses the display and can reach nothing of the other lane', async () => {
  const mine = await summon({ label: 'Mine' });
  const [line, vnc] = await Promise.all([dial(`${mine.url}socket`), dial(`${mine.url}vnc`)]);
  const other = await summon({ label: 'Other' });
  await vnc.closed;
  expect(await dial(`${mine.url}vnc`)).toBe(404);

  const [{ tab }] = await other.lane.call('listTabs');
  line.say({ type: 'pick', tab });
  line.say({ type: 'open' });
  line.say({ type: 'go', address: 'file:///' });
  await line.heard();
  // These follow the messages above through the same worker.
  expect(await agent.inLane('orphan').call('listTabs')).toEqual([]);
  expect(await mine.lane.call('listTabs')).toMatchObject([{ url: 'about:blank' }]);
  line.say({ type: 'finish', outcome: 'done', note: '' });
  await line.closed;
  const secrets = [mine.lane.id, other.lane.id, new URL(other.url).pathname.slice(1, -1), 'Other', `"${tab}"`];
  expect(secrets.filter((secret) => JSON.stringify(line.news).includes(secret))).toEqual([]);
});

test('a viewer that has not painted gets no more frames, and then the newest', async () => {
  const site = await startSite({
    '/': `<h1 id="n"></h1><script>
      let count = 0;
      window.animate = () => (n.textContent = ++count) < 60 ? requestAnimationFrame(animate) : fetch('/finished');
      onkeydown = animate;
    </script>`,
  });
  onTestFinished(site.close);
  const { lane, url } = await summon();
  await lane.text('navigate', { url: site.url() });
  await summon();
  const line = await dial(`${url}socket`);
  await expect.poll(() => line.frames.length).toBe(1);
  line.say({ type: 'key', down: true, key: 'a', code: 'KeyA', keyCode: 65, modifiers: 0 });
  await site.saw('/finished');
  await line.heard();
  expect(line.frames).toHaveLength(1);
  line.say({ type: 'painted' });
  await expect.poll(() => line.frames.length).toBe(2);
  expect(line.frames[1].equals(line.frames[0])).toBe(false);
});

test("pillion watch's token gives states, and no screen, input or lane id", async () => {
  const { lane } = await summon({ label: 'Watched' });
  const url = (await pillion.cli('watch')).stdout;
  expect(await dial(`${url}vnc`)).toBe(404);
  const line = await dial(`${url}socket`);
  line.say({ type: 'finish', outcome: 'done', note: '' });
  await line.heard();
  expect((await lane.call('showBrowser')).state).toBe('shown');
  expect(line.news[0].lanes).toEqual([{ key: 1, label: 'Watched', states: expect.arrayContaining(['handoff.shown']) }]);
  expect(line.frames).toEqual([]);
  line.socket.close();
});

test('a port that is taken is named, and used once it is free', async () => {
  const squatter = createServer();
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  const { port } = squatter.address();
  const fixed = makePillion({ PILLION_VIEWER_PORT: String(port) });
  onTestFinished(() => fixed.end());
  const lane = await (await fixed.connect()).lane();
  const { code, line } = await failure(lane.call('showBrowser'));
  expect(code).toBe('VIEWER_FAILED');
  expect(line).toMatch(new RegExp(`port ${port}.*PILLION_VIEWER_PORT`));

  await once(squatter.close(), 'close');
  expect(new URL((await lane.call('showBrowser')).url).port).toBe(String(port));
});

test.for([
  ['https://bank.example:pw@other.example/login', 'https://other.example'],
  ['https://аррӏе.example/', 'https://xn--80ak6aa92e.example'],
  ['blob:https://shop.example/1234', 'https://shop.example'],
  ['data:text/html,https://bank.example', 'data:'],
  ['about:blank#https://bank.example', 'about:blank'],
])('the site of %s is %s', ([url, site]) => expect(siteOf(url)).toBe(site));

test.for([
  [' shop.example/a ', 'https://shop.example/a'],
  ['shop.example:8443', 'https://shop.example:8443/'],
  ['localhost:3000/in', 'http://localhost:3000/in'],
  ['app.localhost', 'http://app.localhost/'],
  ['localhost.example', 'https://localhost.example/'],
  ['javascript:alert(1)', undefined],
  ['file:///tmp', undefined],
  ['', undefined],
])('typing "%s" goes to %s', ([typed, address]) => expect(webAddress(typed)).toBe(address));
