import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ask, connectHttp, LOOPBACK_SITES, makeKey } from './support/hosted.js';
import { failure, makePillion } from './support/pillion.js';
import { isAlive } from './support/processes.js';
import { cookiePages } from './support/shared.js';
import { startSite } from './support/site.js';

// Two keys on one server. The tests run in order, and the last ones restart it.

const keys = { ann: makeKey(), bob: makeKey() };
const INVOICE = 'the invoice of Ann';
const pages = {
  ...cookiePages,
  '/': `<title>Desk</title><input id="name" aria-label="Name"><input type="file" aria-label="File">
    <a href="/invoice">Invoice</a><button onclick="window.open('/who')">Open</button><p hidden>${'x'.repeat(30_000)}</p>`,
  '/remember': `<script>document.cookie = 'theme=dark'</script>`,
  '/invoice': (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename="my invoice.txt"' }).end(INVOICE),
};

let pillion, site, server, ann, bob;
const lanes = [];
async function start(...flags) {
  server = await pillion.host(flags);
  // The client's own root is on its own machine, and means nothing here.
  [ann, bob] = await Promise.all([server.connect(keys.ann, { roots: [pillion.folder] }), server.connect(keys.bob)]);
}
async function laneOf(agent, page, args) {
  const lane = await agent.lane(args);
  lanes.push(lane);
  if (page) await lane.text('navigate', { url: site.url(page) });
  return lane;
}
const who = async (lane) => JSON.parse((await lane.text('navigate', { url: site.url('/who') })).split('\n').at(-1));
const act = (lane, ...steps) => lane.text('act', { steps });
const codeOf = async (call) => (await failure(call)).code;
const cookieFile = (index) => path.join(pillion.env.PILLION_STATE, 'tenants', server.tenants[index], 'cookies.json');
const fetchAs = (name, path, method) => ask(server.url('/'), { path, method, headers: { 'x-api-key': keys[name] } });

beforeAll(async () => {
  site = await startSite(pages);
  pillion = makePillion({
    PILLION_API_KEYS: `${keys.ann},${keys.bob}`,
    PILLION_KEY_LANES: '3',
    PILLION_KEY_TABS: '3',
    PILLION_ADDRESS_RATE: '100000',
    PILLION_SECRET_DESK: 'a stored password',
    PILLION_SECRET_DESK_ORIGIN: site.url(''),
  });
  await start(...LOOPBACK_SITES, '--allow', 'evaluate');
});
afterEach(() => Promise.allSettled(lanes.splice(0).map((lane) => lane.call('destroyLane'))));
afterAll(async () => {
  await pillion.end();
  site.close();
});

test('Chrome starts with the server, which is ready only while Chrome answers', async () => {
  const ready = async () => (await ask(server.url('/ready'))).status;
  await expect.poll(ready).toBe(200);
  const { pids } = await pillion.status();
  process.kill(pids.chrome, 'SIGSTOP');
  expect(await ready().finally(() => process.kill(pids.chrome, 'SIGCONT'))).toBe(503);
  await expect.poll(ready).toBe(200);
});

test("for any other key a lane does not exist, before or after it ends, and a key's lanes share their cookies", async () => {
  const [own, other] = await Promise.all([laneOf(ann, '/set'), laneOf(bob)]);
  const never = '0123456789abcdef';
  const asBob = async (id, tool) => (await failure(bob.inLane(id).text(tool))).message.replace(id, never);
  const unknown = await asBob(never, 'listTabs');
  expect(unknown).toMatch(/^\[LANE_NOT_FOUND\]/);
  for (const tool of ['observe', 'traffic', 'console', 'showBrowser', 'hideBrowser', 'closeAllTabs', 'destroyLane'])
    expect(await asBob(own.id, tool)).toBe(unknown);
  expect(await codeOf(bob.inLane('orphan').text('listTabs'))).toBe('LANE_NOT_FOUND');
  expect(await bob.json('browserStatus')).toMatchObject({ lanes: 1, tabs: 0, profile: null });
  expect(await (await server.connect(keys.ann)).inLane(own.id).call('listTabs')).toHaveLength(1);

  const asked = [laneOf(ann), laneOf(ann, undefined, { isolated: true }), other].map(async (lane) => who(await lane));
  expect(await Promise.all(asked)).toEqual(['user=ann', 'nobody', 'nobody']);

  await own.call('destroyLane');
  expect(await asBob(own.id, 'listTabs')).toBe(unknown);
  expect((await failure(own.call('listTabs'))).line).toContain('destroyLane ended it');
});

test('lanes and tabs, popups too, are capped for each key', async () => {
  const [first, second] = await Promise.all([laneOf(ann, '/'), laneOf(ann), laneOf(ann)]);
  expect((await failure(ann.lane())).line).toMatch(/^\[LANE_LIMIT\] this key .*3 lanes/);
  const tabs = await Promise.allSettled([1, 2, 3].map(() => second.text('observe', { tab: 'new' })));
  expect(tabs.map(({ reason }) => reason?.message.slice(0, 20))).toEqual([
    undefined,
    undefined,
    '[TAB_LIMIT] this key',
  ]);
  const clicked = await act(first, { do: 'click', selector: 'button' });
  await expect.poll(async () => clicked + (await first.text('observe'))).toContain('a popup was closed');
  expect(await who(await laneOf(bob))).toBe('nobody');
});

test("files stay in the key's own downloads, which only that key can fetch; secrets and pasting are refused", async () => {
  const [lane, other] = await Promise.all([laneOf(ann, '/'), laneOf(bob, '/')]);
  const named = (report, line) => JSON.parse(new RegExp(`^${line} (".*")$`, 'm').exec(report)[1]);
  const file = named(await act(lane, { do: 'download', selector: 'a' }), 'download');
  const folder = path.dirname(file);
  expect((await ann.json('browserStatus')).downloads).toBe('/downloads/');
  for (const name of ['my invoice.txt', file]) {
    const fetched = await fetchAs('ann', `/downloads/${encodeURI(name)}`);
    expect(fetched).toMatchObject({ status: 200, text: INVOICE, headers: { 'content-disposition': 'attachment' } });
    expect((await fetchAs('bob', `/downloads/${encodeURI(name)}`)).status).toBe(404);
  }
  expect(fs.existsSync(cookieFile(0))).toBe(true);
  for (const name of ['../cookies.json', '%2e%2e%2fcookies.json', '%', '%00'])
    expect((await fetchAs('ann', `/downloads/${name}`)).status).toBe(404);

  const written = [
    named(await lane.text('observe', { saveTo: 'notes/page.txt' }), 'saved'),
    named(await lane.text('screenshot', { format: 'pdf' }), 'saved'),
    (await lane.call('evaluate', { expression: 'document.querySelector("p").textContent' })).savedTo,
  ];
  const listed = async (name) => JSON.parse((await fetchAs(name, '/downloads/')).text).map((entry) => entry.name);
  expect(await listed('ann')).toEqual([file, ...written].map((each) => path.relative(folder, each)).toSorted());
  expect(await listed('bob')).toEqual([]);

  const upload = (by, value) => act(by, { do: 'upload', selector: '[type=file]', values: [value] });
  expect(await upload(lane, 'my invoice.txt')).toContain('my invoice.txt');
  const servers = path.join(pillion.folder, 'operator.txt');
  fs.writeFileSync(servers, 'not for keys');
  const common = path.join(pillion.env.PILLION_STATE, 'downloads', 'page.txt');
  for (const outside of [servers, `${servers}/below`, '~/operator.txt', '../cookies.json', common]) {
    expect(await codeOf(upload(lane, outside))).toBe('PATH_NOT_ALLOWED');
    expect(await codeOf(lane.text('observe', { saveTo: outside }))).toBe('PATH_NOT_ALLOWED');
  }
  expect(await codeOf(upload(other, file))).toBe('PATH_NOT_ALLOWED');
  expect(await codeOf(lane.text('navigate', { url: `file://${servers}` }))).toBe('REFUSED');
  expect(await codeOf(act(lane, { do: 'fill', selector: '#name', secret: 'DESK' }))).toBe('REFUSED');
  for (const text of ['Control+v', 'ctrl+shift+V', 'Shift+Insert'])
    expect(await codeOf(act(lane, { do: 'press', selector: '#name', text }))).toBe('REFUSED');

  expect((await fetchAs('ann', '/downloads/my%20invoice.txt', 'DELETE')).status).toBe(204);
  expect(fs.existsSync(file)).toBe(false);
});

test('a long call sends progress and can be cancelled, and the metrics count it all without naming anything', async () => {
  const lane = await laneOf(ann, '/');
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
  const waiting = lane.text('act', { steps: [{ do: 'wait', text: 'never', timeoutSeconds: 600 }] }, options);
  await expect(waiting).rejects.toThrow(/abort/i);
  await lane.call('showBrowser');
  expect(await bob.json('browserStatus')).toMatchObject({ claims: 0, onScreen: false });
  await lane.call('hideBrowser');
  await failure(ann.text(`tool-${lane.id}`));

  const { text } = await ask(server.url('/metrics'));
  for (const line of [
    'pillion_calls_total{tool="act",outcome="CANCELLED"} 1',
    'pillion_calls_total{tool="unknown",outcome="BAD_ARGUMENT"} 1',
    'pillion_call_duration_seconds_count{tool="screenshot"} 1',
    'pillion_refusals_total{reason="LANE_LIMIT"} 1',
    'pillion_handoffs_total{outcome="withdrawn"} 1',
    `pillion_downloaded_bytes_total ${INVOICE.length}`,
    'pillion_lanes 1',
    'pillion_tabs 1',
  ])
    expect(text.split('\n')).toContain(line);
  for (const secret of [keys.ann, lane.id, `:${site.port}`]) expect(text + server.lines).not.toContain(secret);
});

test('a wait for the person whose response was dropped leaves their answer to the next call', async () => {
  const lane = await laneOf(ann, '/');
  await lane.call('showBrowser');
  const drop = new AbortController();
  const dropping = (url, init) => fetch(url, { ...init, signal: drop.signal });
  const client = await connectHttp(server.url('/mcp'), { 'x-api-key': keys.ann }, { fetch: dropping });
  const request = { name: 'showBrowser', arguments: { lane: lane.id, waitSeconds: 600 } };
  client.callTool(request, undefined, { onprogress: () => drop.abort() }).catch(() => {});
  onTestFinished(() => client.close());
  const cancelled = () => server.metric('pillion_calls_total{tool="showBrowser",outcome="CANCELLED"}');
  await expect.poll(cancelled, { timeout: 30_000 }).toBe(1);
  await lane.call('closeAllTabs');
  expect((await lane.call('showBrowser')).outcome).toBe('withdrawn');
});

test('during a handoff a key gets three popups more, and no others', async () => {
  const lane = await laneOf(ann, '/');
  const [{ tab }] = await lane.call('listTabs');
  await lane.call('showBrowser');
  const open = () => lane.text('act', { tab, steps: [{ do: 'click', selector: 'button' }] });
  for (let popups = 0; popups < 5; popups++) expect(await open()).toMatch(/^opened t/m);
  const clicked = await open();
  await expect.poll(async () => clicked + (await lane.text('observe', { tab }))).toContain('a popup was closed');
  await expect.poll(() => lane.call('listTabs')).toHaveLength(6);
});

test('the files that people send through the viewer count against their own key, in all its lanes', async () => {
  const [full, sibling, other] = await Promise.all(
    [ann, ann, bob].map(async (agent) => `${(await (await laneOf(agent, '/')).call('showBrowser')).url}file?name=a`),
  );
  const send = async (url) => (await fetch(url, { method: 'PUT', body: 'a' })).status;
  // A file counts from the moment when its size is announced.
  const begun = Array.from({ length: 10 }, () =>
    http.request(full, { method: 'PUT', headers: { 'content-length': 1e8 } }),
  );
  const giveUp = () => begun.map((request) => request.destroy());
  onTestFinished(giveUp);
  for (const request of begun) request.on('error', () => {}).flushHeaders();
  await expect.poll(() => fs.readdirSync(path.join(pillion.env.PILLION_STATE, 'uploads'))).toHaveLength(10);
  expect([await send(full), await send(sibling), await send(other)]).toEqual([413, 413, 201]);
  giveUp();
  await expect.poll(() => send(sibling)).toBe(201);
});

test("a key's cookies are on the disk within moments, and outlive a Chrome that is killed", async () => {
  const lane = await laneOf(ann, '/remember');
  await expect.poll(() => fs.readFileSync(cookieFile(0), 'utf8')).toContain('theme');
  expect(fs.statSync(cookieFile(0)).mode & 0o777).toBe(0o600);
  process.kill((await pillion.status()).pids.chrome, 'SIGKILL');
  await expect.poll(() => server.metric('pillion_restarts_total{part="chrome"}')).toBe(1);
  expect((await who(lane)).split('; ').toSorted()).toEqual(['theme=dark', 'user=ann']);
});

test('SIGTERM lets a running call end, refuses new ones, and closes Chrome', async () => {
  const lane = await laneOf(ann);
  const { pids } = await pillion.status();
  const held = site.hold('/slow');
  const running = lane.text('navigate', { url: site.url('/slow') });
  const response = await held;
  const [draining, exit] = [server.logs('draining'), server.signal('SIGTERM')];
  await draining;
  await expect(bob.text('openLane')).rejects.toMatchObject({ code: 503 });
  expect((await ask(server.url('/ready'))).status).toBe(503);
  response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Arrived</h1>');
  expect(await running).toContain('heading "Arrived"');
  expect(await exit).toBe(0);
  expect(isAlive(pids.chrome)).toBe(false);
});

test('after a restart the logins are back, and a damaged file costs only its own', async () => {
  fs.copyFileSync(new URL('./formats/1/cookies.json', import.meta.url), cookieFile(0));
  fs.writeFileSync(cookieFile(1), '{"version":1,"cook');
  await start(...LOOPBACK_SITES);
  expect(await who(await laneOf(ann))).toBe('user=ann');
  expect(await (await laneOf(bob)).text('observe')).toMatch(/^notice ".*saved cookies were damaged/m);
  expect(fs.existsSync(`${cookieFile(1)}.damaged`)).toBe(true);
});

test('with no flags, the risky tools are unlisted and loopback is refused, also to lanes from before a crash', async () => {
  const { id } = await laneOf(ann, '/');
  await server.signal('SIGKILL');
  await start();
  expect((await failure(ann.inLane(id).text('observe'))).code).toBe('LANE_NOT_FOUND');
  const listed = (await ann.client.listTools()).tools.map(({ name }) => name);
  expect(listed).toContain('navigate');
  expect(listed.filter((name) => ['script', 'evaluate', 'storage'].includes(name))).toEqual([]);
  const lane = await laneOf(ann);
  expect(await codeOf(lane.script('return 1'))).toBe('REFUSED');
  for (const host of ['127.0.0.1', 'localhost'])
    expect(await codeOf(lane.text('navigate', { url: site.url('/private', host) }))).toBe('REFUSED');
  expect(site.requests).not.toContain('/private');
});
