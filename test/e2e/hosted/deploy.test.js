import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { execaSync } from 'execa';
import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { decryptLogins } from '../../../src/core/logins/login-file.ts';
import { Keys } from '../../../src/hosted/keys.ts';
import { startCaddy } from '../../support/caddy.js';
import { launchPerson } from '../../support/chromium.js';
import { connectHttp, LOOPBACK_SITES, makeKey } from '../../support/hosted.js';
import { openViewer } from '../../support/person.js';
import { agentOf, makePillion, root } from '../../support/pillion.js';
import { cookiePages } from '../../support/shared.js';
import { startSite } from '../../support/site.js';
import { THOROUGH } from '../../support/thorough.js';

// These tests run deploy/ without a container engine. Its Caddyfile stands before two replicas. Each is started by the
// image's command, as an ordinary user who can write only to a state folder and a temp folder.

const dockerfile = fs.readFileSync(path.join(root, 'deploy', 'Dockerfile'), 'utf8');
const SIGN_IN = '#0a7d33';
const keys = Array.from({ length: 40 }, makeKey);

function prepareReplica(settings) {
  const image = Object.fromEntries(
    /^ENV (.+)/m
      .exec(dockerfile)[1]
      .split(' ')
      .map((pair) => pair.split('=')),
  );
  const pillion = makePillion(settings, { ordinary: true });
  const { folder, env } = pillion;
  for (const [name, value] of Object.entries(image)) env[name] = value.startsWith('/') ? folder + value : value;
  const writable = ['tmp', 'state'].map((name) => path.join(folder, name));
  for (const each of writable) fs.mkdirSync(each);
  if (process.getuid() === 0) {
    execaSync('chown', ['-R', '0:0', folder]);
    execaSync('chown', ['65534:65534', ...writable]);
    fs.chmodSync(folder, 0o755);
  }
  const command = JSON.parse(/^CMD (.+)/m.exec(dockerfile)[1]);
  const start = (port) => {
    const serve = command.map((word) => word.replace('0.0.0.0:8931', `127.0.0.1:${port}`));
    return pillion.host(['--trust-proxy', ...LOOPBACK_SITES], serve);
  };
  return { ...pillion, start };
}

describe.runIf(THOROUGH && which.sync('caddy', { nothrow: true }))(
  'two replicas behind Caddy',
  { timeout: 240_000 },
  () => {
    const announced = [];
    /** For each replica, a key that Caddy sends to it, and a client with that key. */
    const users = [];
    let site, replicas, servers, addresses, caddy;

    const connect = async (headers) => agentOf(await connectHttp(caddy.url('/mcp'), headers, { fetch: caddy.fetch }));
    const replicaOf = async (agent) => Number(/pillion-(\d)/.exec((await agent.json('browserStatus')).downloads)[1]);
    const statusOf = async (path, headers) => (await caddy.fetch(caddy.url(path), { headers })).status;
    const visit = async (lane, path) => (await lane.open(site.url(path))).split('\n').at(-1);
    const readCookieFile = async () => {
      const { tenant } = await users[0].agent.json('browserStatus');
      const text = fs.readFileSync(path.join(replicas[0].env.PILLION_STATE, 'tenants', tenant, 'cookies.json'), 'utf8');
      return JSON.stringify(await decryptLogins(text, new Keys(users[0].key).loginKeys));
    };

    beforeAll(async () => {
      site = await startSite({
        ...cookiePages,
        '/login': `<title>Sign in</title><a href="/set" style="position:fixed;inset:20%;background:${SIGN_IN}">Sign in</a>`,
        '/hook': async (request, response) => response.end(String(announced.push(await json(request)))),
      });
      const port = await getPort({ host: '127.0.0.1' });
      replicas = [0, 1].map((index) =>
        prepareReplica({
          PILLION_API_KEYS: keys.join(),
          PILLION_PUBLIC_URL: `https://localhost:${port}/pillion-${index}/`,
          PILLION_WEBHOOK: site.url('/hook'),
        }),
      );
      servers = await Promise.all(replicas.map(({ start }) => start(0)));
      addresses = servers.map(({ url }) => new URL(url('/')));
      caddy = await startCaddy(
        replicas[0].folder,
        port,
        addresses.map(({ host }) => host),
      );
      for (const key of keys) {
        const agent = await connect({ 'x-api-key': key });
        users[await replicaOf(agent)] ??= { key, agent };
        if (users[0] && users[1]) break;
      }
    }, 240_000);
    afterAll(async () => {
      await caddy?.close();
      await Promise.all(replicas.map(({ end }) => end())).finally(site.close);
    });

    test('a key reaches the same replica with either header', async () => {
      for (const [replica, { key }] of users.entries())
        expect(await replicaOf(await connect({ authorization: `Bearer ${key}` }))).toBe(replica);
    });

    test('the probes and metrics are not served, and the rest needs a key', async () => {
      for (const inside of ['/metrics', '/health', '/pillion-0/metrics']) expect(await statusOf(inside)).toBe(404);
      expect(await statusOf('/mcp')).toBe(401);
      for (const path of ['/downloads/', '/pillion-1/downloads/'])
        expect(await statusOf(path, { 'x-api-key': users[1].key })).toBe(200);
    });

    test('a replica has a display, whose programs do not inherit the keys', async () => {
      await visit(await users[0].agent.lane(), '/who');
      expect(await users[0].agent.json('browserStatus')).toMatchObject({ display: 'xvnc' });
      const inherited = fs.readFileSync(`/proc/${(await replicas[0].status()).pids.display}/environ`, 'utf8');
      expect([inherited.includes('PILLION_PUBLIC_URL'), inherited.includes(keys[0])]).toEqual([true, false]);
    });

    test("a handoff's link leads to the lane's own replica, where the person signs in", async () => {
      const [person, lane] = await Promise.all([launchPerson(), users[0].agent.lane({ label: 'Expenses' })]);
      onTestFinished(() => person.close());
      await visit(lane, '/login');
      const { url } = await lane.call('showBrowser', { reason: 'Please sign in' });
      expect(url).toMatch(caddy.url('/pillion-0/'));
      const { tenant } = await users[0].agent.json('browserStatus');
      await expect.poll(() => announced).toMatchObject([{ event: 'handoff', url, tenant, label: 'Expenses' }]);
      expect(await statusOf(new URL(url).pathname.replace('pillion-0', 'pillion-1'))).toBe(404);
      const viewer = await openViewer(person, url, { ignoreHTTPSErrors: true });
      await viewer.click(SIGN_IN);
      await site.saw('/set');
      await expect.poll(readCookieFile).toContain('ann');
      await viewer.button('Done').click();
      expect(await lane.call('showBrowser', { waitSeconds: 50 })).toMatchObject({ outcome: 'done' });
      expect(viewer.problems).toEqual([]);
    });

    test("one replica's death does not affect the other, and its logins are there when it returns", async () => {
      const [doomed, spared] = await Promise.all(users.map(({ agent }) => agent.lane()));
      await Promise.all([visit(doomed, '/set'), visit(spared, '/login')]);
      await expect.poll(readCookieFile).toContain('ann');

      // When a container dies, the supervisor, Chrome and the display all go at once.
      const held = site.hold('/slow');
      const running = visit(spared, '/slow');
      const [response, { pids }] = await Promise.all([held, replicas[0].status()]);
      await servers[0].signal('SIGKILL');
      for (const pid of [pids.chrome, pids.display]) process.kill(pid, 'SIGKILL');
      await expect(doomed.text('observe')).rejects.toMatchObject({ code: 502 });
      response.writeHead(200, { 'content-type': 'text/html' }).end('arrived');
      expect(await running).toBe('"arrived"');
      expect(await visit(spared, '/who')).toBe('"nobody"');
      await expect.poll(caddy.log).toContain('"status":502');
      expect(caddy.log()).not.toContain(users[0].key);

      await replicas[0].start(addresses[0].port);
      users[0].agent = await connect({ 'x-api-key': users[0].key });
      expect(await visit(await users[0].agent.lane(), '/who')).toBe('"user=ann"');
    });
  },
);
