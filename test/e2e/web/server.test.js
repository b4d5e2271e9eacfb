import { once } from 'node:events';
import fs from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { failure } from '../../support/pillion.js';
import { ownPillion, sharePillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';
import { dial } from '../../support/viewer-socket.js';

const shared = sharePillion({}, { PILLION_DISPLAY: 'xvnc' });

async function startHandoff(options) {
  const lane = await shared.lane(options);
  return { lane, url: (await lane.call('showBrowser')).url };
}

async function get(url, options = {}) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('a wrong token, a foreign Host or a foreign Origin opens no page, file or socket', async () => {
  const { lane, url } = await startHandoff();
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

test('the page cannot be framed, cached or made to reveal its link', async () => {
  const { headers } = await get((await startHandoff()).url);
  expect(headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
});

test('a token ends with its handoff: its sockets are told and closed, and the next has another', async () => {
  const { lane, url } = await startHandoff();
  const [viewer, vnc] = await Promise.all([dial(`${url}socket`), dial(`${url}vnc`)]);
  await expect.poll(() => String(vnc.frames[0])).toMatch(/^RFB /);
  viewer.send({ type: 'finish', outcome: 'done', note: '' });
  await Promise.all([viewer.closed, vnc.closed]);
  expect(viewer.updates.at(-1)).toMatchObject({ type: 'state', over: 'done' });

  expect((await lane.call('showBrowser')).outcome).toBe('done');
  expect((await lane.call('showBrowser')).url).not.toBe(url);
  expect([(await get(url)).status, await dial(`${url}socket`), await dial(`${url}vnc`)]).toEqual([404, 404, 404]);
});

test('malformed and oversized messages leave the handoff as it was', async () => {
  const { lane, url } = await startHandoff();
  const viewer = await dial(`${url}socket`);
  for (const raw of ['', '{', 'null', '[]', Buffer.from([0xff, 0, 1])]) viewer.socket.send(raw);
  viewer.send({ type: 'person.done' });
  viewer.send({ type: 'pointer', x: 'left' });
  viewer.send({ type: 'finish', outcome: 'unblocked', note: '' });
  viewer.send({ type: 'finish', outcome: 'done', note: 'x'.repeat(2001) });
  await viewer.flush();
  viewer.socket.send('x'.repeat(1_000_000));
  expect(await viewer.closed).toBe(1009);
  expect((await lane.call('showBrowser')).state).toBe('awaitingClose');

  (await dial(`${url}socket`)).send({ type: 'finish', outcome: 'done', note: 'x'.repeat(2000) });
  expect((await lane.call('showBrowser', { waitSeconds: 30 })).note).toHaveLength(2000);
});

test('a file past the limit is refused before it is sent, and a name cannot choose its place', async () => {
  const { lane, url } = await startHandoff();
  const put = (address, headers) => get(address, { method: 'PUT', headers });
  const tooLarge = await put(`${url}file?name=a`, { 'content-length': 100_000_001 });
  expect(tooLarge).toMatchObject({ status: 413, body: expect.stringContaining('100 MB') });
  expect((await put(`${url}file?name=a`, { 'transfer-encoding': 'chunked' })).status).toBe(411);
  expect((await put(`${url}file?name=a`, { origin: 'http://example.test' })).status).toBe(403);
  expect((await put(`${(await shared.pillion.cli('watch')).stdout}file?name=a`)).status).toBe(405);

  const { body: id } = await put(`${url}file?name=../../out%00side`);
  const uploads = path.join(shared.pillion.env.PILLION_STATE, 'uploads');
  expect(fs.readdirSync(uploads, { recursive: true })).toEqual([id, expect.stringMatching(`^${id}/[^/]*side$`)]);
  expect((await lane.call('showBrowser')).state).toBe('shown');
  await lane.call('hideBrowser');
  expect((await put(`${url}file?name=a`)).status).toBe(404);
});

thorough('a viewer that a phone closes in the background is waited for', async () => {
  const { lane, url } = await startHandoff();
  const viewer = await dial(`${url}socket?device=phone`);
  viewer.send({ type: 'away', away: true });
  await viewer.flush();
  // Only a page that was hidden for over a second counts as closed by the phone.
  await lane.call('showBrowser', { waitSeconds: 2 });
  viewer.socket.close(1001);
  await expect
    .poll(async () => (await shared.pillion.status()).lanes[0].states)
    .toContain('handoff.awaitingClose.offline');
});

test('with two handoffs, a viewer loses the display and can reach nothing of the other lane', async () => {
  const mine = await startHandoff({ label: 'Mine' });
  const [viewer, vnc] = await Promise.all([dial(`${mine.url}socket`), dial(`${mine.url}vnc`)]);
  const other = await startHandoff({ label: 'Other' });
  await vnc.closed;
  expect(await dial(`${mine.url}vnc`)).toBe(404);

  const [{ tab }] = await other.lane.call('listTabs');
  viewer.send({ type: 'pick', tab });
  viewer.send({ type: 'open' });
  viewer.send({ type: 'go', address: 'file:///' });
  await viewer.flush();
  // These follow the messages above through the same worker.
  expect(await shared.agent.inLane('orphan').call('listTabs')).toEqual([]);
  expect(await mine.lane.call('listTabs')).toMatchObject([{ url: 'about:blank' }]);
  viewer.send({ type: 'finish', outcome: 'done', note: '' });
  await viewer.closed;
  const secrets = [mine.lane.id, other.lane.id, new URL(other.url).pathname.slice(1, -1), 'Other', `"${tab}"`];
  expect(secrets.filter((secret) => JSON.stringify(viewer.updates).includes(secret))).toEqual([]);
});

test("pillion watch's token gives states, and no screen, input or lane id", async () => {
  const { lane } = await startHandoff({ label: 'Watched' });
  const url = (await shared.pillion.cli('watch')).stdout;
  expect(await dial(`${url}vnc`)).toBe(404);
  const viewer = await dial(`${url}socket`);
  viewer.send({ type: 'finish', outcome: 'done', note: '' });
  await viewer.flush();
  expect((await lane.call('showBrowser')).state).toBe('shown');
  expect(viewer.updates[0].lanes).toEqual([
    { key: 1, label: 'Watched', states: expect.arrayContaining(['handoff.shown']) },
  ]);
  expect(viewer.frames).toEqual([]);
  viewer.socket.close();
});

thorough('a port that is taken is named, and used once it is free', async () => {
  const occupant = createServer();
  await once(occupant.listen(0, '127.0.0.1'), 'listening');
  const { port } = occupant.address();
  const fixed = ownPillion({ PILLION_VIEWER_PORT: String(port) });
  const lane = await (await fixed.connect()).lane();
  const { code, line } = await failure(lane.call('showBrowser'));
  expect(code).toBe('VIEWER_FAILED');
  expect(line).toMatch(new RegExp(`port ${port}.*PILLION_VIEWER_PORT`));

  await once(occupant.close(), 'close');
  expect(new URL((await lane.call('showBrowser')).url).port).toBe(String(port));
});
