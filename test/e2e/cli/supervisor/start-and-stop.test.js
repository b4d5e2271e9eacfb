import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { executable } from '../../../support/chromium.js';
import { codeOf, lineOf } from '../../../support/pillion.js';
import { commandOf, processesNamed, processesOf } from '../../../support/processes.js';
import { cookiePages, ownPillion, ownSite, whoIs } from '../../../support/shared.js';
import { startSignedIn } from '../../../support/signed-in.js';
import { describeOnDisplays, thorough } from '../../../support/thorough.js';

test('clients that start in the same instant share one supervisor, one Chrome and its logins', async () => {
  const [pillion, site] = [ownPillion(), await ownSite(cookiePages)];
  const lanes = await Promise.all([1, 2, 3].map(async () => (await pillion.connect()).lane()));
  await Promise.all(lanes.map((lane) => whoIs(lane, site)));
  await lanes[0].open(site.url('/set'));
  expect(await whoIs(lanes[2], site)).toBe('user=ann');
  expect(processesNamed(pillion.folder, 'supervisor.js')).toHaveLength(1);
  const chromes = processesNamed(pillion.folder, '--remote-debugging-pipe');
  expect(chromes.filter(({ command }) => !command.includes('--type='))).toHaveLength(1);
});

describeOnDisplays(['xvnc', 'headless'], (display) => {
  test('stop leaves no process, and a fresh login survives it', async () => {
    const { pillion, site, agent, lane, pids } = await startSignedIn({ PILLION_DISPLAY: display });
    await lane.evaluate(`localStorage.token = 'kept'`);
    const running = await pids();
    expect(commandOf(running.chrome).includes('--no-sandbox')).toBe(process.getuid() === 0);
    expect(running.display !== null).toBe(display === 'xvnc');
    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    expect(processesOf(pillion.folder)).toEqual([]);

    expect(await codeOf(lane.call('listTabs'))).toBe('LANE_NOT_FOUND');
    const next = await agent.lane();
    expect(await whoIs(next, site)).toBe('user=ann');
    expect(await next.evaluate('localStorage.token')).toBe('kept');
    expect(await agent.json('browserStatus')).toMatchObject({ tabs: 1, lastStop: { why: 'pillion stop' } });
    expect(site.requests.filter((path) => path === '/set')).toHaveLength(1);
  });
});

thorough('stop names the lanes that are in use, and with --force interrupts a running script', async () => {
  const [pillion, site] = [ownPillion(), await ownSite()];
  const lane = await (await pillion.connect()).lane({ label: 'shopping' });
  const interrupted = lineOf(lane.script(`await fetch('${site.url('/running')}'); while (true);`));
  await site.saw('/running');
  const refusal = { exitCode: 1, stderr: expect.stringContaining('"shopping" with 1 tab') };
  expect(await pillion.cli('stop')).toMatchObject(refusal);
  expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
  expect(processesOf(pillion.folder)).toEqual([]);
  expect(await interrupted).toContain('stopped');
});

thorough('everything stops when idle, but not while a lane lives, and the next call starts it again', async () => {
  const pillion = ownPillion({ PILLION_IDLE_STOP: '2' });
  const agent = await pillion.connect();
  const lane = await agent.lane();
  await lane.script('');
  await lane.call('showBrowser', { waitSeconds: 3 });
  await lane.call('destroyLane');
  await expect.poll(() => processesOf(pillion.folder)).toEqual([]);
  expect(await agent.json('browserStatus')).toMatchObject({ browser: 'stopped', lastStop: { why: 'idle' } });
});

thorough('the folder of the client that started Pillion may be deleted', async () => {
  const pillion = ownPillion();
  const cwd = fs.mkdtempSync(path.join(pillion.folder, 'project'));
  const agent = await pillion.connect({ cwd, env: { PILLION_CHROME: path.relative(cwd, executable) } });
  const lane = await agent.lane();
  fs.rmdirSync(cwd);
  expect(await lane.script('return 1')).toMatchObject({
    returned: 1,
    logs: [expect.stringContaining('relative paths')],
  });
});

test('a bad setting is named', async () => {
  const agent = await ownPillion().connect({ env: { PILLION_SCREEN: 'big' } });
  expect(await lineOf(agent.lane())).toMatch(/^\[BAD_SETTING\] .*PILLION_SCREEN/);
});

thorough(
  "a setting that differs from the running supervisor's is named, unless only its spelling differs",
  async () => {
    const pillion = ownPillion();
    await (await pillion.connect()).lane();
    const other = await pillion.connect({ env: { PILLION_MAX_TABS: '7' } });
    expect(await lineOf(other.lane())).toMatch(/^\[CONFIG_MISMATCH\] .*PILLION_MAX_TABS/);
    expect((await other.json('browserStatus')).lanes).toBe(1);
    const same = await pillion.connect({ env: { PILLION_SCREEN: ' 1280 X 800', PILLION_DISPLAY: '' } });
    expect((await same.lane()).id).toHaveLength(16);
  },
);
