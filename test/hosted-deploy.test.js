import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { execaSync } from 'execa';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../src/actors/processes/find-program.ts';
import { startCaddy } from './support/caddy.js';
import { launchPerson } from './support/chromium.js';
import { connectHttp, LOOPBACK_SITES, makeKey } from './support/hosted.js';
import { openViewer } from './support/person.js';
import { agentOf, makePillion, root } from './support/pillion.js';
import { cookiePages, ownSite } from './support/shared.js';

// deploy/ as far as it runs without a container engine: its Caddyfile before two replicas, each run by the image's
// command, as an ordinary user who can write only to a state folder and a temp folder.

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
  onTestFinished(pillion.end);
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

test.skipIf(!findProgram('caddy'))(
  "through Caddy, keys browse and take handoffs on their own replicas, and one replica's death is nothing to the other's",
  { timeout: 240_000 },
  async () => {
    const announced = [];
    const site = await ownSite({
      ...cookiePages,
      '/login': `<title>Sign in</title><a href="/set" style="position:fixed;inset:20%;background:${SIGN_IN}">Sign in</a>`,
      '/hook': async (request, response) => response.end(String(announced.push(await json(request)))),
    });
    const port = await getPort({ host: '127.0.0.1' });
    const replicas = [0, 1].map((index) =>
      prepareReplica({
        PILLION_API_KEYS: keys.join(),
        PILLION_PUBLIC_URL: `https://localhost:${port}/pillion-${index}/`,
        PILLION_WEBHOOK: site.url('/hook'),
      }),
    );
    const [person, ...servers] = await Promise.all([launchPerson(), ...replicas.map(({ start }) => start(0))]);
    onTestFinished(() => person.close());
    const addresses = servers.map(({ url }) => new URL(url('/')));
    const caddy = await startCaddy(
      replicas[0].folder,
      port,
      addresses.map(({ host }) => host),
    );
    onTestFinished(caddy.close);

    const connect = async (headers) => agentOf(await connectHttp(caddy.url('/mcp'), headers, { fetch: caddy.fetch }));
    const homeOf = async (agent) => Number(/pillion-(\d)/.exec((await agent.json('browserStatus')).downloads)[1]);
    const users = [];
    for (const key of keys) {
      const agent = await connect({ 'x-api-key': key });
      users[await homeOf(agent)] ??= { key, agent };
      if (users[0] && users[1]) break;
    }
    for (const [home, { key }] of users.entries())
      expect(await homeOf(await connect({ authorization: `Bearer ${key}` }))).toBe(home);
    const statusOf = async (path, headers) => (await caddy.fetch(caddy.url(path), { headers })).status;
    for (const inside of ['/metrics', '/health', '/pillion-0/metrics']) expect(await statusOf(inside)).toBe(404);
    expect(await statusOf('/mcp')).toBe(401);
    for (const path of ['/downloads/', '/pillion-1/downloads/'])
      expect(await statusOf(path, { 'x-api-key': users[1].key })).toBe(200);

    const [doomed, spared] = await Promise.all(users.map(({ agent }) => agent.lane({ label: 'Expenses' })));
    const visit = async (lane, path) => (await lane.text('navigate', { url: site.url(path) })).split('\n').at(-1);
    await Promise.all([visit(doomed, '/login'), visit(spared, '/login')]);
    expect(await users[0].agent.json('browserStatus')).toMatchObject({ display: 'xvnc' });

    const { url } = await doomed.call('showBrowser', { reason: 'Please sign in' });
    expect(url).toMatch(caddy.url('/pillion-0/'));
    const { tenant } = await users[0].agent.json('browserStatus');
    await expect.poll(() => announced).toMatchObject([{ event: 'handoff', url, tenant, label: 'Expenses' }]);
    expect(await statusOf(new URL(url).pathname.replace('pillion-0', 'pillion-1'))).toBe(404);
    const viewer = await openViewer(person, url, { ignoreHTTPSErrors: true });
    await viewer.click(SIGN_IN);
    await site.saw('/set');
    const cookieFile = path.join(replicas[0].env.PILLION_STATE, 'tenants', tenant, 'cookies.json');
    await expect.poll(() => fs.readFileSync(cookieFile, 'utf8')).toContain('ann');
    await viewer.button('Done').click();
    expect(await doomed.call('showBrowser', { waitSeconds: 50 })).toMatchObject({ outcome: 'done' });
    expect(viewer.problems).toEqual([]);

    // As a container dies: the supervisor, Chrome and the display together, while a call runs on the other replica.
    const held = site.hold('/slow');
    const running = visit(spared, '/slow');
    const [response, { pids }] = await Promise.all([held, replicas[0].status()]);
    const inherited = fs.readFileSync(`/proc/${pids.display}/environ`, 'utf8');
    expect([inherited.includes('PILLION_PUBLIC_URL'), inherited.includes(keys[0])]).toEqual([true, false]);
    await servers[0].signal('SIGKILL');
    for (const pid of [pids.chrome, pids.display]) process.kill(pid, 'SIGKILL');
    await expect(doomed.text('observe')).rejects.toMatchObject({ code: 502 });
    response.writeHead(200, { 'content-type': 'text/html' }).end('arrived');
    expect(await running).toBe('"arrived"');
    expect(await visit(spared, '/who')).toBe('"nobody"');
    await expect.poll(caddy.log).toContain('"status":502');
    expect(caddy.log()).not.toContain(users[0].key);

    await replicas[0].start(addresses[0].port);
    const back = await connect({ 'x-api-key': users[0].key });
    expect(await visit(await back.lane(), '/who')).toBe('"user=ann"');
  },
);
