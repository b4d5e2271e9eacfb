import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stateFile } from '../../support/faults.js';
import { ask, connectHttp, LOOPBACK_SITES } from '../../support/hosted.js';
import { codeOf, failure, lineOf } from '../../support/pillion.js';
import { makeTenants } from '../../support/tenants.js';
import { describeThorough, thorough } from '../../support/thorough.js';

const INVOICE = 'the invoice of Ann';
const OPEN_POPUP = { do: 'click', selector: 'button' };

let tenants;
beforeAll(async () => {
  tenants = await makeTenants({
    '/': `<title>Desk</title><input id="name" aria-label="Name"><input type="file" aria-label="File">
      <a href="/invoice">Invoice</a><button onclick="window.open('/who')">Open</button><p hidden>${'x'.repeat(30_000)}</p>`,
    '/invoice': (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename="my invoice.txt"' }).end(INVOICE),
  });
  await tenants.start(...LOOPBACK_SITES, '--allow', 'evaluate');
});
afterAll(() => tenants.end());

const pathIn = (report, word) => JSON.parse(new RegExp(`^${word} (".*")$`, 'm').exec(report)[1]);

/** Downloads the invoice in one of Ann's lanes, and gives its path. Her downloads are removed when the test ends. */
async function downloadInvoice(lane) {
  const file = pathIn(await lane.act({ do: 'download', selector: 'a' }), 'download');
  onTestFinished(async () => {
    for (const name of await listDownloads('ann'))
      await tenants.fetchAs('ann', `/downloads/${encodeURI(name)}`, 'DELETE');
  });
  return file;
}

async function listDownloads(key) {
  return JSON.parse((await tenants.fetchAs(key, '/downloads/')).text).map(({ name }) => name);
}

describe('/ready', () => {
  const ready = async () => (await ask(tenants.server.url('/ready'))).status;

  test('turns 200 with no call, since Chrome starts with the server', () => expect.poll(ready).toBe(200));

  thorough('is 503 while Chrome does not answer', async () => {
    await expect.poll(ready).toBe(200);
    const { chrome } = (await tenants.pillion.status()).pids;
    process.kill(chrome, 'SIGSTOP');
    expect(await ready().finally(() => process.kill(chrome, 'SIGCONT'))).toBe(503);
    await expect.poll(ready).toBe(200);
  });
});

describe("a key's lanes", () => {
  test('do not exist for any other key, before or after they end', async () => {
    const [own] = [await tenants.laneOf('ann', '/'), await tenants.laneOf('bob')];
    const never = '0123456789abcdef';
    const asBob = async (id, tool) => (await failure(tenants.bob.inLane(id).text(tool))).message.replace(id, never);
    const unknown = await asBob(never, 'listTabs');
    expect(unknown).toMatch(/^\[LANE_NOT_FOUND\]/);
    for (const tool of ['observe', 'traffic', 'console', 'showBrowser', 'hideBrowser', 'closeAllTabs', 'destroyLane'])
      expect(await asBob(own.id, tool)).toBe(unknown);
    expect(await codeOf(tenants.bob.inLane('orphan').text('listTabs'))).toBe('LANE_NOT_FOUND');
    expect(await tenants.bob.json('browserStatus')).toMatchObject({ lanes: 1, tabs: 0, profile: null });
    expect(await (await tenants.server.connect(tenants.keys.ann)).inLane(own.id).call('listTabs')).toHaveLength(1);

    await own.call('destroyLane');
    expect(await asBob(own.id, 'listTabs')).toBe(unknown);
    expect(await lineOf(own.call('listTabs'))).toContain('destroyLane ended it');
  });

  test('share their cookies, but not with an isolated lane or another key', async () => {
    await tenants.laneOf('ann', '/set');
    const isolated = await tenants.laneOf('ann', undefined, { isolated: true });
    const lanes = [await tenants.laneOf('ann'), isolated, await tenants.laneOf('bob')];
    expect(await Promise.all(lanes.map(tenants.whoIs))).toEqual(['user=ann', 'nobody', 'nobody']);
  });

  test('are limited in number', async () => {
    await Promise.all([1, 2, 3].map(() => tenants.laneOf('ann')));
    expect(await lineOf(tenants.ann.lane())).toMatch(/^\[LANE_LIMIT\] this key .*3 lanes/);
    await tenants.laneOf('bob');
  });

  thorough('share one limit on tabs, popups included', async () => {
    const [first, second] = [await tenants.laneOf('ann', '/'), await tenants.laneOf('ann')];
    const tabs = await Promise.allSettled([1, 2, 3].map(() => second.text('observe', { tab: 'new' })));
    const refusals = tabs.map(({ reason }) => reason?.message.slice(0, 20));
    expect(refusals).toEqual([undefined, undefined, '[TAB_LIMIT] this key']);
    const clicked = await first.act(OPEN_POPUP);
    await expect.poll(async () => clicked + (await first.text('observe'))).toContain('a popup was closed');
    expect(await tenants.whoIs(await tenants.laneOf('bob'))).toBe('nobody');
  });

  thorough('get three popups more during a handoff', async () => {
    const lane = await tenants.laneOf('ann', '/');
    const [{ tab }] = await lane.call('listTabs');
    await lane.call('showBrowser');
    const open = () => lane.text('act', { tab, steps: [OPEN_POPUP] });
    for (let popups = 0; popups < 5; popups++) expect(await open()).toMatch(/^opened t/m);
    const clicked = await open();
    await expect.poll(async () => clicked + (await lane.text('observe', { tab }))).toContain('a popup was closed');
    await expect.poll(() => lane.call('listTabs')).toHaveLength(6);
  });

  test("cannot use the server's secrets or its clipboard", async () => {
    const lane = await tenants.laneOf('ann', '/');
    expect(await codeOf(lane.act({ do: 'fill', selector: '#name', secret: 'DESK' }))).toBe('REFUSED');
    for (const text of ['Control+v', 'ctrl+shift+V', 'Shift+Insert'])
      expect(await codeOf(lane.act({ do: 'press', selector: '#name', text }))).toBe('REFUSED');
  });

  thorough("do not show their handoffs in another key's status", async () => {
    await (await tenants.laneOf('ann', '/')).call('showBrowser');
    expect(await tenants.bob.json('browserStatus')).toMatchObject({ claims: 0, onScreen: false });
  });
});

describe("a key's files", () => {
  test('can be fetched and deleted by that key alone', async () => {
    const file = await downloadInvoice(await tenants.laneOf('ann', '/'));
    expect((await tenants.ann.json('browserStatus')).downloads).toBe('/downloads/');
    for (const name of ['my invoice.txt', file]) {
      const fetched = await tenants.fetchAs('ann', `/downloads/${encodeURI(name)}`);
      expect(fetched).toMatchObject({ status: 200, text: INVOICE, headers: { 'content-disposition': 'attachment' } });
      expect((await tenants.fetchAs('bob', `/downloads/${encodeURI(name)}`)).status).toBe(404);
    }
    expect((await tenants.fetchAs('ann', '/downloads/my%20invoice.txt', 'DELETE')).status).toBe(204);
    expect(fs.existsSync(file)).toBe(false);
  });

  thorough('do not include its cookie file, by any spelling', async () => {
    await tenants.laneOf('ann', '/set');
    await expect.poll(() => fs.existsSync(tenants.cookieFile('ann'))).toBe(true);
    for (const name of ['../cookies.json', '%2e%2e%2fcookies.json', '%', '%00'])
      expect((await tenants.fetchAs('ann', `/downloads/${name}`)).status).toBe(404);
  });

  thorough('include all that its calls save', async () => {
    const lane = await tenants.laneOf('ann', '/');
    const files = [
      await downloadInvoice(lane),
      pathIn(await lane.text('observe', { saveTo: 'notes/page.txt' }), 'saved'),
      pathIn(await lane.text('screenshot', { format: 'pdf' }), 'saved'),
      (await lane.call('evaluate', { expression: 'document.querySelector("p").textContent' })).savedTo,
    ];
    const names = files.map((file) => path.relative(path.dirname(files[0]), file));
    expect(await listDownloads('ann')).toEqual(names.toSorted());
    expect(await listDownloads('bob')).toEqual([]);
  });

  thorough('are the only ones that it can upload, write or open', async () => {
    const [lane, other] = [await tenants.laneOf('ann', '/'), await tenants.laneOf('bob', '/')];
    const file = await downloadInvoice(lane);
    const upload = (by, value) => by.act({ do: 'upload', selector: '[type=file]', values: [value] });
    expect(await upload(lane, 'my invoice.txt')).toContain('my invoice.txt');
    const operators = path.join(tenants.pillion.folder, 'operator.txt');
    fs.writeFileSync(operators, 'not for keys');
    const common = stateFile(tenants.pillion, 'downloads', 'page.txt');
    for (const outside of [operators, `${operators}/below`, '~/operator.txt', '../cookies.json', common]) {
      expect(await codeOf(upload(lane, outside))).toBe('PATH_NOT_ALLOWED');
      expect(await codeOf(lane.text('observe', { saveTo: outside }))).toBe('PATH_NOT_ALLOWED');
    }
    expect(await codeOf(upload(other, file))).toBe('PATH_NOT_ALLOWED');
    expect(await codeOf(lane.open(`file://${operators}`))).toBe('REFUSED');
  });

  thorough('that people send through the viewer count against one limit, in all its lanes', async () => {
    const uploadUrlOf = async (key) => `${(await (await tenants.laneOf(key, '/')).call('showBrowser')).url}file?name=a`;
    const [full, sibling, other] = await Promise.all(['ann', 'ann', 'bob'].map(uploadUrlOf));
    const send = async (url) => (await fetch(url, { method: 'PUT', body: 'a' })).status;
    // A file counts from the moment when its size is announced.
    const begun = Array.from({ length: 10 }, () =>
      http.request(full, { method: 'PUT', headers: { 'content-length': 1e8 } }),
    );
    const giveUp = () => begun.map((request) => request.destroy());
    onTestFinished(giveUp);
    // Giving up makes each request emit an error.
    for (const request of begun) request.on('error', () => {}).flushHeaders();
    await expect.poll(() => fs.readdirSync(stateFile(tenants.pillion, 'uploads'))).toHaveLength(10);
    expect([await send(full), await send(sibling), await send(other)]).toEqual([413, 413, 201]);
    giveUp();
    await expect.poll(() => send(sibling)).toBe(201);
  });
});

describeThorough('calls over HTTP', () => {
  /** Gives a function that tells by how much a series of /metrics has grown. */
  async function watchMetric(series) {
    const read = async () => (await tenants.server.metric(series)) || 0;
    const before = await read();
    return async () => (await read()) - before;
  }

  test('a long one sends progress, and can be cancelled', async () => {
    const lane = await tenants.laneOf('ann', '/');
    const cancelled = await watchMetric('pillion_calls_total{tool="act",outcome="CANCELLED"}');
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    const waiting = lane.text('act', { steps: [{ do: 'wait', text: 'never', timeoutSeconds: 600 }] }, options);
    await expect(waiting).rejects.toThrow(/abort/i);
    await expect.poll(cancelled).toBe(1);
  });

  test("a wait whose response was dropped leaves the handoff's outcome to the next call", async () => {
    const lane = await tenants.laneOf('ann', '/');
    await lane.call('showBrowser');
    const cancelled = await watchMetric('pillion_calls_total{tool="showBrowser",outcome="CANCELLED"}');
    const drop = new AbortController();
    const dropping = (url, init) => fetch(url, { ...init, signal: drop.signal });
    const client = await connectHttp(
      tenants.server.url('/mcp'),
      { 'x-api-key': tenants.keys.ann },
      { fetch: dropping },
    );
    const request = { name: 'showBrowser', arguments: { lane: lane.id, waitSeconds: 600 } };
    const dropped = Promise.allSettled([client.callTool(request, undefined, { onprogress: () => drop.abort() })]);
    onTestFinished(() => client.close().then(() => dropped));
    await expect.poll(cancelled).toBe(1);
    await lane.call('closeAllTabs');
    expect((await lane.call('showBrowser')).outcome).toBe('withdrawn');
  });

  test('the metrics count them, and name no key, lane or site', async () => {
    const expected = {
      'pillion_calls_total{tool="unknown",outcome="BAD_ARGUMENT"}': 1,
      'pillion_call_duration_seconds_count{tool="screenshot"}': 1,
      'pillion_refusals_total{reason="LANE_LIMIT"}': 1,
      'pillion_handoffs_total{outcome="withdrawn"}': 1,
      pillion_downloaded_bytes_total: INVOICE.length,
    };
    const growths = await Promise.all(Object.keys(expected).map(watchMetric));
    const [lane] = [await tenants.laneOf('ann', '/'), await tenants.laneOf('ann'), await tenants.laneOf('ann')];
    await failure(tenants.ann.lane());
    await failure(tenants.ann.text(`tool-${lane.id}`));
    await downloadInvoice(lane);
    await lane.text('screenshot');
    await lane.call('showBrowser');
    await lane.call('hideBrowser');

    for (const [index, [series, growth]] of Object.entries(expected).entries())
      expect(await growths[index](), series).toBe(growth);
    expect([await tenants.server.metric('pillion_lanes'), await tenants.server.metric('pillion_tabs')]).toEqual([3, 1]);
    const { text } = await ask(tenants.server.url('/metrics'));
    for (const secret of [tenants.keys.ann, lane.id, `:${tenants.site.port}`])
      expect(text + tenants.server.lines).not.toContain(secret);
  });
});
