import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { decryptLogins } from '../../../src/core/logins/login-file.ts';
import { Keys } from '../../../src/hosted/keys.ts';
import { ask, LOOPBACK_SITES } from '../../support/hosted.js';
import { codeOf, root } from '../../support/pillion.js';
import { isAlive } from '../../support/processes.js';
import { makeTenants } from '../../support/tenants.js';
import { thorough } from '../../support/thorough.js';

async function startTenants() {
  const tenants = await makeTenants({ '/remember': `<script>document.cookie = 'theme=dark'</script>` });
  onTestFinished(tenants.end);
  await tenants.start(...LOOPBACK_SITES);
  return tenants;
}

thorough("a key's cookies are on the disk within moments, and outlive a Chrome that is killed", async () => {
  const tenants = await startTenants();
  const lane = await tenants.laneOf('ann', '/set');
  await lane.open(tenants.site.url('/remember'));
  const saved = () =>
    decryptLogins(fs.readFileSync(tenants.cookieFile('ann'), 'utf8'), new Keys(tenants.keys.ann).loginKeys);
  await expect.poll(async () => JSON.stringify(await saved())).toContain('theme');
  expect(fs.statSync(tenants.cookieFile('ann')).mode & 0o777).toBe(0o600);
  process.kill((await tenants.pillion.status()).pids.chrome, 'SIGKILL');
  await expect.poll(() => tenants.server.metric('pillion_restarts_total{part="chrome"}')).toBe(1);
  expect((await tenants.whoIs(lane)).split('; ').toSorted()).toEqual(['theme=dark', 'user=ann']);
});

thorough('SIGTERM lets a running call end, refuses new ones, and closes Chrome', async () => {
  const tenants = await startTenants();
  const held = tenants.site.hold('/slow');
  const running = (await tenants.ann.lane()).open(tenants.site.url('/slow'));
  const response = await held;
  const { chrome } = (await tenants.pillion.status()).pids;
  const [draining, exit] = [tenants.server.logs('draining'), tenants.server.signal('SIGTERM')];
  await draining;
  await expect(tenants.bob.text('openLane')).rejects.toMatchObject({ code: 503 });
  expect((await ask(tenants.server.url('/ready'))).status).toBe(503);
  response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Arrived</h1>');
  expect(await running).toContain('heading "Arrived"');
  expect(await exit).toBe(0);
  expect(isAlive(chrome)).toBe(false);
});

thorough("after a restart the logins are back, and a damaged cookie file costs only its own key's", async () => {
  const tenants = await startTenants();
  await tenants.server.signal('SIGTERM');
  const sample = fs.readFileSync(path.join(root, 'test/formats/1/cookies.json'), 'utf8');
  for (const [key, text] of Object.entries({ ann: sample, bob: '{"version":1,"cook' })) {
    fs.mkdirSync(path.dirname(tenants.cookieFile(key)), { recursive: true });
    fs.writeFileSync(tenants.cookieFile(key), text);
  }
  await tenants.start(...LOOPBACK_SITES);
  expect(await tenants.whoIs(await tenants.laneOf('ann'))).toBe('user=ann');
  expect(await (await tenants.laneOf('bob')).text('observe')).toMatch(/^notice ".*saved cookies were damaged/m);
  expect(fs.existsSync(`${tenants.cookieFile('bob')}.damaged`)).toBe(true);
});

thorough(
  'with no flags, the risky tools and loopback are refused, and wider lanes from before a crash end',
  async () => {
    const tenants = await startTenants();
    const old = await tenants.ann.lane();
    await old.open(tenants.site.url('/who'));
    await tenants.server.signal('SIGKILL');
    await tenants.start();
    expect(await codeOf(tenants.ann.inLane(old.id).text('observe'))).toBe('LANE_NOT_FOUND');
    const listed = (await tenants.ann.client.listTools()).tools.map(({ name }) => name);
    expect(listed).toContain('navigate');
    expect(listed.filter((name) => ['script', 'evaluate', 'storage'].includes(name))).toEqual([]);
    const lane = await tenants.laneOf('ann');
    expect(await codeOf(lane.script('return 1'))).toBe('REFUSED');
    for (const host of ['127.0.0.1', 'localhost'])
      expect(await codeOf(lane.open(tenants.site.url('/private', host)))).toBe('REFUSED');
    expect(tenants.site.requests).not.toContain('/private');
  },
);
