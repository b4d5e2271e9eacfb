import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { endpointOf } from '../src/cli/commands/serve.ts';
import { Gate } from '../src/hosted/gate.ts';
import { Keys } from '../src/hosted/keys.ts';
import { parseLimits } from '../src/hosted/limits.ts';
import { ask, makeKey } from './support/hosted.js';
import { failure, makePillion, root } from './support/pillion.js';

// What `serve --http` does before any page is involved. Its Chrome is missing, so it is never ready.

const keys = { ann: makeKey(), bob: makeKey(), flood: makeKey(), crowd: makeKey() };
const JSON_RPC = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const hello = rpc('initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
});

let pillion, server, bob, slowBody, slowHeaders;
const post = (headers, options, to = server) =>
  ask(to.url('/mcp'), { method: 'POST', body: hello, headers: { ...JSON_RPC, ...headers }, ...options });
const as = (name, more) => ({ 'x-api-key': keys[name], ...more });
const inConnection = (name, { headers }) => as(name, { 'mcp-session-id': headers['mcp-session-id'] });
const bobGoesOn = async () => expect(await bob.json('browserStatus')).toMatchObject({ tenant: server.tenants[1] });

beforeAll(async () => {
  pillion = makePillion({
    PILLION_API_KEYS: Object.values(keys).join(),
    PILLION_CHROME: '/no/such/chrome',
    PILLION_KEY_RATE: '100',
    PILLION_ADDRESS_RATE: '60',
  });
  server = await pillion.host();
  bob = await server.connect(keys.bob);
  // These two take the server's whole patience, so they run beside the other tests.
  slowBody = post(as('ann', { 'content-length': 100 }), { send: (request) => request.write('{') });
  const socket = connect(new URL(server.url('/')).port, '127.0.0.1');
  socket.write('POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\n');
  slowHeaders = once(socket, 'data').then(String);
});
afterAll(() => pillion.end());

test('keys are read as people save them, and a bad one is named by its place alone', () => {
  const { tenants } = new Keys(`${keys.ann},${keys.bob}`);
  for (const saved of [` "${keys.ann}", '${keys.bob}',`, `\ufeff${keys.ann}\r\n${keys.bob}\r\n`])
    expect(new Keys(saved).tenants).toEqual(tenants);
  const sample = /^PILLION_API_KEYS=(.+)/m.exec(fs.readFileSync(path.join(root, 'deploy', 'sample.env'), 'utf8'))[1];
  expect(sample.length).toBeGreaterThan(32);
  expect(() => new Keys(sample)).toThrow(/key 1 .* placeholder/);
  expect(() => new Keys(' , ')).toThrow(/is not set/);
  expect(() => new Keys(`${keys.ann}é`)).toThrow(/outside ASCII/);
  expect(() => new Keys(`${keys.ann},${'x'.repeat(31)}`)).toThrow(/^[^x]*key 2 [^x]* 31 characters/);
});

test('--http listens on loopback unless it is given a host', () => {
  for (const typed of ['8931', ':8931', ' localhost:8931 '])
    expect(endpointOf(typed)).toEqual({ host: '127.0.0.1', port: 8931 });
  expect(endpointOf('0.0.0.0:80')).toEqual({ host: '0.0.0.0', port: 80 });
  expect(endpointOf('[::1]:0')).toEqual({ host: '::1', port: 0 });
  for (const typed of ['', '70000', 'http://localhost:80', 'localhost'])
    expect(() => endpointOf(typed)).toThrow(/PORT or HOST:PORT/);
  expect(server.url('/')).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

test('it refuses to start without keys, in a folder or on a port in use, or with flags that do not go together', async () => {
  const keyless = makePillion();
  onTestFinished(keyless.end);
  const { port } = new URL(server.url('/'));
  const runs = await Promise.all([
    keyless.cli('serve', '--http', '0'),
    pillion.cli('serve', '--http', '0'),
    pillion.cli('serve', '--http', port),
    pillion.cli('serve', '--http', '0', '--files', pillion.folder),
    pillion.cli('serve', '--trust-proxy'),
  ]);
  expect(runs.map(({ exitCode, stderr }) => `${exitCode} ${stderr}`)).toEqual([
    expect.stringMatching(/^1 \[BAD_SETTING\] PILLION_API_KEYS is not set.* -- .*openssl/),
    expect.stringMatching(/^1 \[IN_USE\] another Pillion is using the state folder/),
    expect.stringMatching(/^1 \[IN_USE\] --http cannot listen on port/),
    expect.stringMatching(/^2 pillion: --files/),
    expect.stringMatching(/^2 pillion: --trust-proxy/),
  ]);
  expect(fs.existsSync(keyless.env.PILLION_STATE)).toBe(false);
  // The person's verbs reach it, but no client without a key does.
  expect((await pillion.status()).pids.supervisor).toBe(server.pid);
  expect((await failure((await pillion.connect()).text('openLane'))).code).toBe('IN_USE');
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

test.for([false, true])('with trustProxy %s, forwarded headers count accordingly', async (trustProxy) => {
  const limits = parseLimits({ PILLION_ADDRESS_RATE: '1' });
  const gate = new Gate({ keys: new Keys(keys.ann), limits, trustProxy, publicUrl: 'https://team.test/a/' });
  const from = (headers) => ({ headers, socket: { remoteAddress: '127.0.0.1' } });
  const reasonOf = (judged) => judged.then(() => 'ok').catch(({ reason }) => reason);
  const reasons = [];
  // The second has a client's own entry before the proxy's, and the last is the same subscriber as the one before.
  for (const sent of ['192.0.2.1', '192.0.2.9, 192.0.2.1', '192.0.2.2', '2001:db8::1', '2001:db8::2'])
    reasons.push(await reasonOf(gate.countAddress(from({ 'x-forwarded-for': sent }))));
  expect(reasons.map((reason) => reason === 'ok')).toEqual([true, false, trustProxy, trustProxy, false]);

  const request = from(as('ann', { host: 'replica:8931', 'x-forwarded-host': 'team.test' }));
  gate.unwrap(request);
  expect(await reasonOf(gate.admit(request))).toBe(trustProxy ? 'ok' : 'host');
});

test('bad JSON, a body past the limit and an endless one each get their status', async () => {
  const bad = await post(as('ann'), { body: '{"jsonrpc":' });
  expect([bad.status, JSON.parse(bad.text).error.code]).toEqual([400, -32700]);
  for (const body of ['', 'null', '[1]', '{"method":"initialize"}'])
    expect((await post(as('ann'), { body })).status).toBe(400);
  expect((await post(as('ann'), { body: `\ufeff${hello}\r\n` })).status).toBe(200);

  const announced = await post(as('ann', { 'content-length': 5e6 }), { send: (request) => request.flushHeaders() });
  expect(announced.status).toBe(413);
  expect((await post(as('ann'), { body: Buffer.alloc(5e6, ' ') })).status).toBe(413);
  const endless = (request) => {
    const more = () => request.write(Buffer.alloc(65_536, ' '));
    request.on('drain', more).write('[');
    more();
  };
  expect((await post(as('ann'), { send: endless })).status).toBe(413);
  await bobGoesOn();
});

test("an unknown, ended or other key's connection does not exist, and the longest idle gives way", async () => {
  const ping = { body: rpc('ping') };
  const first = await post(as('crowd'));
  expect((await post(inConnection('crowd', first), ping)).status).toBe(200);
  const unknown = await post(as('ann', { 'mcp-session-id': 'none-such' }), ping);
  expect(unknown.status).toBe(404);
  expect(await post(inConnection('ann', first), ping)).toMatchObject({ status: 404, text: unknown.text });
  expect((await post(as('ann'), ping)).status).toBe(400);

  const others = [];
  while (others.length < 50) others.push(await post(as('crowd')));
  expect((await post(inConnection('crowd', first), ping)).status).toBe(404);
  expect((await post(inConnection('crowd', others[0]), ping)).status).toBe(200);
  expect((await post(inConnection('crowd', others[0]), { method: 'DELETE', body: '' })).status).toBe(200);
  expect((await post(inConnection('crowd', others[0]), ping)).status).toBe(404);
  await bobGoesOn();
});

test('an idle connection is reaped', async () => {
  const own = makePillion({ ...pillion.env, PILLION_STATE: `${pillion.folder}/idle`, PILLION_CONNECTION_IDLE: '1' });
  onTestFinished(own.end);
  const brief = await own.host();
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
  expect(server.lines.join()).toContain('CHROME_NOT_FOUND');
});

test("a flood is held to its key's rate or its address's, while another key goes on", async () => {
  const flood = (count, headers) => Promise.all(Array.from({ length: count }, () => post(headers, { body: '{' })));
  const [answers] = await Promise.all([flood(130, as('flood')), bobGoesOn()]);
  const limited = answers.filter(({ status }) => status === 429);
  expect(limited).toHaveLength(30);
  expect(Number(limited[0].headers['retry-after'])).toBeGreaterThan(0);
  expect(await server.metric('pillion_rate_limited_total{by="key"}')).toBe(30);
  expect(await server.metric('pillion_refusals_total{reason="json"}')).toBeGreaterThanOrEqual(100);

  // The minute may turn during it, once.
  expect(new Set((await flood(125, {})).map(({ status }) => status))).toEqual(new Set([401, 429]));
  expect((await ask(server.url('/live'))).status).toBe(200);
  await bobGoesOn();
});

test('a slow client is sent away', async () => {
  expect((await slowBody).status).toBe(408);
  expect(await slowHeaders).toMatch(/^HTTP\/1.1 408/);
  for (const key of Object.values(keys)) expect(server.lines.join()).not.toContain(key);
});

test('neither the relay nor an ordinary supervisor loads hosted mode', () => {
  const dist = path.join(root, 'dist');
  const read = (name) => fs.readFileSync(path.join(dist, name), 'utf8');
  const loadedBy = (name, seen = new Set()) => {
    if (!seen.has(name))
      for (const [, other] of seen.add(name) && read(name).matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g))
        loadedBy(other, seen);
    return seen;
  };
  const sourcesOf = (name) => [...loadedBy(name)].flatMap((file) => JSON.parse(read(`${file}.map`)).sources).join();
  const chunk = (verb) => fs.readdirSync(dist).find((name) => new RegExp(`^${verb}-[A-Z\\d]+\\.js$`).test(name));
  const hosted = /src\/hosted\/|prom-client|streamableHttp|rate-limiter/;
  expect(sourcesOf(chunk('hosted'))).toMatch(hosted);
  for (const name of ['pillion.js', chunk('serve'), 'supervisor.js', 'cdp-worker.js'])
    expect(sourcesOf(name).match(hosted), name).toBeNull();
});
