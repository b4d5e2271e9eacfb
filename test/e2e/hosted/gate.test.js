import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { ask, makeKey } from '../../support/hosted.js';
import { codeOf, makePillion } from '../../support/pillion.js';
import { ownPillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';

// What `serve --http` does before any page is involved. Its Chrome is missing, so it is never ready.

const keys = { ann: makeKey(), bob: makeKey(), crowd: makeKey() };
const SETTINGS = { PILLION_API_KEYS: Object.values(keys).join(), PILLION_CHROME: '/no/such/chrome' };
const JSON_RPC = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const hello = rpc('initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
});

let pillion, server, bob;
const post = (headers, options, to = server) =>
  ask(to.url('/mcp'), { method: 'POST', body: hello, headers: { ...JSON_RPC, ...headers }, ...options });
const as = (name, more) => ({ 'x-api-key': keys[name], ...more });
const inConnection = (name, { headers }) => as(name, { 'mcp-session-id': headers['mcp-session-id'] });
const expectBobUnaffected = async () =>
  expect(await bob.json('browserStatus')).toMatchObject({ tenant: server.tenants[1] });

beforeAll(async () => {
  pillion = makePillion({ ...SETTINGS, PILLION_KEY_RATE: '100', PILLION_ADDRESS_RATE: '60' });
  server = await pillion.host();
  bob = await server.connect(keys.bob);
});
afterEach(() => {
  for (const key of Object.values(keys)) expect(server.lines.join(), 'the log names no key').not.toContain(key);
});
afterAll(() => pillion.end());

test('the server listens on loopback', () => {
  expect(server.url('/')).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

describe('it refuses to start', () => {
  async function refusalOf(run) {
    const { exitCode, stderr } = await run;
    return `${exitCode} ${stderr}`;
  }

  test('without keys, and makes no state folder', async () => {
    const keyless = ownPillion();
    const refusal = await refusalOf(keyless.cli('serve', '--http', '0'));
    expect(refusal).toMatch(/^1 \[BAD_SETTING\] PILLION_API_KEYS is not set.* -- .*openssl/);
    expect(fs.existsSync(keyless.env.PILLION_STATE)).toBe(false);
  });

  thorough('in a state folder that is in use', async () => {
    const refusal = await refusalOf(pillion.cli('serve', '--http', '0'));
    expect(refusal).toMatch(/^1 \[IN_USE\] another Pillion is using the state folder/);
  });

  thorough('on a port that is in use', async () => {
    const refusal = await refusalOf(pillion.cli('serve', '--http', new URL(server.url('/')).port));
    expect(refusal).toMatch(/^1 \[IN_USE\] --http cannot listen on port/);
  });

  thorough('with flags that do not go together', async () => {
    const withFiles = pillion.cli('serve', '--http', '0', '--files', pillion.folder);
    expect(await refusalOf(withFiles)).toMatch(/^2 pillion: --files/);
    expect(await refusalOf(pillion.cli('serve', '--trust-proxy'))).toMatch(/^2 pillion: --trust-proxy/);
  });
});

test("the operator's commands reach it, but no local client without a key does", async () => {
  expect(JSON.parse((await pillion.cli('status', '--json')).stdout).pids.supervisor).toBe(server.pid);
  expect(await codeOf((await pillion.connect()).text('openLane'))).toBe('IN_USE');
});

test('a key is needed, in either header, and is judged before the body is read', async () => {
  expect((await post(as('ann'))).status).toBe(200);
  expect((await post({ authorization: `bearer ${keys.ann}` })).status).toBe(200);
  for (const headers of [{}, { 'x-api-key': keys.ann.slice(1) }, { authorization: keys.ann }]) {
    const refused = await post(headers, { send: (request) => request.write('{') });
    expect(refused).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
    expect(JSON.parse(refused.text).error.message).toMatch(/^\[REFUSED\] the key .* -- /);
  }
  expect((await ask(server.url('/downloads/'))).status).toBe(401);
});

test('a foreign Host or Origin is refused with no configuration, whatever the forwarded headers say', async () => {
  const { host, origin } = new URL(server.url('/'));
  const statusWith = async (headers) => (await post(as('ann', headers))).status;
  expect(await statusWith({ host: 'other.test', 'x-forwarded-host': host })).toBe(403);
  expect(await statusWith({ origin: 'https://other.test' })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
  expect(await statusWith({ origin, 'x-forwarded-host': 'other.test' })).toBe(200);
});

test('a body that is not JSON-RPC gets 400, but a byte order mark is allowed', async () => {
  const bad = await post(as('ann'), { body: '{"jsonrpc":' });
  expect([bad.status, JSON.parse(bad.text).error.code]).toEqual([400, -32700]);
  for (const body of ['', 'null', '[1]', '{"method":"initialize"}'])
    expect((await post(as('ann'), { body })).status).toBe(400);
  expect((await post(as('ann'), { body: `\ufeff${hello}\r\n` })).status).toBe(200);
  await expectBobUnaffected();
});

test('a body past the limit gets 413, whether it is announced, sent or endless', async () => {
  const announced = await post(as('ann', { 'content-length': 5e6 }), { send: (request) => request.flushHeaders() });
  expect(announced.status).toBe(413);
  expect((await post(as('ann'), { body: Buffer.alloc(5e6, ' ') })).status).toBe(413);
  const endless = (request) => {
    const more = () => request.write(Buffer.alloc(65_536, ' '));
    request.on('drain', more).write('[');
    more();
  };
  expect((await post(as('ann'), { send: endless })).status).toBe(413);
  await expectBobUnaffected();
});

test("another key's connection is as unknown as one that never existed", async () => {
  const ping = { body: rpc('ping') };
  const first = await post(as('crowd'));
  expect((await post(inConnection('crowd', first), ping)).status).toBe(200);
  const unknown = await post(as('ann', { 'mcp-session-id': 'none-such' }), ping);
  expect(unknown.status).toBe(404);
  expect(await post(inConnection('ann', first), ping)).toMatchObject({ status: 404, text: unknown.text });
  expect((await post(as('ann'), ping)).status).toBe(400);
});

test("a key's 51st connection ends the one that has been idle longest", async () => {
  const ping = { body: rpc('ping') };
  const first = await post(as('crowd'));
  const others = [];
  while (others.length < 50) others.push(await post(as('crowd')));
  expect((await post(inConnection('crowd', first), ping)).status).toBe(404);
  expect((await post(inConnection('crowd', others[0]), ping)).status).toBe(200);
  await expectBobUnaffected();
});

test('DELETE ends a connection', async () => {
  const opened = inConnection('ann', await post(as('ann')));
  expect((await post(opened, { method: 'DELETE', body: '' })).status).toBe(200);
  expect((await post(opened, { body: rpc('ping') })).status).toBe(404);
});

thorough('an idle connection is ended', async () => {
  const brief = await ownPillion({ ...SETTINGS, PILLION_CONNECTION_IDLE: '1' }).host();
  const opened = await post(as('ann'), {}, brief);
  expect(opened.headers['mcp-session-id']).toBeDefined();
  await expect.poll(() => brief.metric('pillion_connections'), { interval: 600 }).toBe(0);
  expect((await post(inConnection('ann', opened), { body: rpc('ping') }, brief)).status).toBe(404);
});

test('the probes need no key, and it is live but not ready while there is no browser', async () => {
  expect((await ask(server.url('/live'))).status).toBe(200);
  expect((await ask(server.url('/ready'))).status).toBe(503);
  const health = await ask(server.url('/health'));
  expect([health.status, JSON.parse(health.text).status]).toEqual([503, 'unreachable']);
  await expect.poll(() => server.lines.join()).toContain('CHROME_NOT_FOUND');
});

describe('a flood', () => {
  /** A server of the test's own, since a flood uses up its rates for a minute. */
  async function start() {
    const own = await ownPillion({ ...SETTINGS, PILLION_KEY_RATE: '100', PILLION_ADDRESS_RATE: '60' }).host();
    const other = await own.connect(keys.bob);
    return {
      own,
      flood: (length, headers) => Promise.all(Array.from({ length }, () => post(headers, { body: '{' }, own))),
      expectOtherKeyUnaffected: async () =>
        expect(await other.json('browserStatus')).toMatchObject({ tenant: own.tenants[1] }),
    };
  }

  thorough("with a key is held to that key's rate, while another key goes on", async () => {
    const { own, flood, expectOtherKeyUnaffected } = await start();
    const [answers] = await Promise.all([flood(130, as('ann')), expectOtherKeyUnaffected()]);
    const limited = answers.filter(({ status }) => status === 429);
    expect(limited).toHaveLength(30);
    expect(Number(limited[0].headers['retry-after'])).toBeGreaterThan(0);
    expect(await own.metric('pillion_rate_limited_total{by="key"}')).toBe(30);
    expect(await own.metric('pillion_refusals_total{reason="json"}')).toBeGreaterThanOrEqual(100);
    expect(own.lines.join()).not.toContain(keys.ann);
  });

  thorough("without a key is held to its address's rate, while keys and probes go on", async () => {
    const { own, flood, expectOtherKeyUnaffected } = await start();
    expect(new Set((await flood(125, {})).map(({ status }) => status))).toEqual(new Set([401, 429]));
    expect((await ask(own.url('/live'))).status).toBe(200);
    await expectOtherKeyUnaffected();
  });
});

// Each of these waits out the server's 10 s, so they run concurrently.
thorough.concurrent('a client whose body is slow gets 408', async ({ expect }) => {
  const { status } = await post(as('ann', { 'content-length': 100 }), { send: (request) => request.write('{') });
  expect(status).toBe(408);
});

thorough.concurrent('a client whose headers are slow gets 408', async ({ expect }) => {
  const socket = connect(new URL(server.url('/')).port, '127.0.0.1');
  socket.write('POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\n');
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 408/);
});
