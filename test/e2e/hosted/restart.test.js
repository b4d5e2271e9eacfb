import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { ask, LOOPBACK_SITES } from '../../support/hosted.js';
import { codeOf, root } from '../../support/pillion.js';
import { isAlive } from '../../support/processes.js';
import { makeTenants } from '../../support/tenants.js';
import { thorough } from '../../support/thorough.js';

async function startTenants() {
  const it = await makeTenants({ '/remember': `<script>document.cookie = 'theme=dark'</script>` });
  onTestFinished(it.end);
  await it.start(...LOOPBACK_SITES);
  return it;
}

thorough("a key's cookies are on the disk within moments, and outlive a Chrome that is killed", async () => {
  const it = await startTenants();
  const lane = await it.laneOf('ann', '/set');
  await lane.open(it.site.url('/remember'));
  await expect.poll(() => fs.readFileSync(it.cookieFile('ann'), 'utf8')).toContain('theme');
  expect(fs.statSync(it.cookieFile('ann')).mode & 0o777).toBe(0o600);
  process.kill((await it.pillion.status()).pids.chrome, 'SIGKILL');
  await expect.poll(() => it.server.metric('pillion_restarts_total{part="chrome"}')).toBe(1);
  expect((await it.whoIs(lane)).split('; ').toSorted()).toEqual(['theme=dark', 'user=ann']);
});

thorough('SIGTERM lets a running call end, refuses new ones, and closes Chrome', async () => {
  const it = await startTenants();
  const held = it.site.hold('/slow');
  const running = (await it.ann.lane()).open(it.site.url('/slow'));
  const response = await held;
  const { chrome } = (await it.pillion.status()).pids;
  const [draining, exit] = [it.server.logs('draining'), it.server.signal('SIGTERM')];
  await draining;
  await expect(it.bob.text('openLane')).rejects.toMatchObject({ code: 503 });
  expect((await ask(it.server.url('/ready'))).status).toBe(503);
  response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Arrived</h1>');
  expect(await running).toContain('heading "Arrived"');
  expect(await exit).toBe(0);
  expect(isAlive(chrome)).toBe(false);
});

thorough("after a restart the logins are back, and a damaged cookie file costs only its own key's", async () => {
  const it = await startTenants();
  await it.server.signal('SIGTERM');
  const sample = fs.readFileSync(path.join(root, 'test/formats/1/cookies.json'), 'utf8');
  for (const [key, text] of Object.entries({ ann: sample, bob: '{"version":1,"cook' })) {
    fs.mkdirSync(path.dirname(it.cookieFile(key)), { recursive: true });
    fs.writeFileSync(it.cookieFile(key), text);
  }
  await it.start(...LOOPBACK_SITES);
  expect(await it.whoIs(await it.laneOf('ann'))).toBe('user=ann');
  expect(await (await it.laneOf('bob')).text('observe')).toMatch(/^notice ".*saved cookies were damaged/m);
  expect(fs.existsSync(`${it.cookieFile('bob')}.damaged`)).toBe(true);
});

thorough(
  'with no flags, the risky tools and loopback are refused, and wider lanes from before a crash end',
  async () => {
    const it = await startTenants();
    const old = await it.ann.lane();
    await old.open(it.site.url('/who'));
    await it.server.signal('SIGKILL');
    await it.start();
    expect(await codeOf(it.ann.inLane(old.id).text('observe'))).toBe('LANE_NOT_FOUND');
    const listed = (await it.ann.client.listTools()).tools.map(({ name }) => name);
    expect(listed).toContain('navigate');
    expect(listed.filter((name) => ['script', 'evaluate', 'storage'].includes(name))).toEqual([]);
    const lane = await it.laneOf('ann');
    expect(await codeOf(lane.script('return 1'))).toBe('REFUSED');
    for (const host of ['127.0.0.1', 'localhost'])
      expect(await codeOf(lane.open(it.site.url('/private', host)))).toBe('REFUSED');
    expect(it.site.requests).not.toContain('/private');
  },
);
