import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { executable, offlineFlags } from './support/chromium.js';
import { failure } from './support/pillion.js';
import { commandOf, processesOf } from './support/processes.js';
import { cookiePages, ownPillion, ownSite, whoIs } from './support/shared.js';
import { thorough, variants } from './support/thorough.js';

test('clients that start in the same instant share one Chrome and its logins', async () => {
  const [pillion, site] = [ownPillion(), await ownSite(cookiePages)];
  const lanes = await Promise.all([1, 2, 3].map(async () => (await pillion.connect()).lane()));
  await Promise.all(lanes.map((lane) => whoIs(lane, site)));
  await lanes[0].open(site.url('/set'));
  expect(await whoIs(lanes[2], site)).toBe('user=ann');
  const commands = processesOf(pillion.folder).map(({ command }) => command);
  expect(commands.filter((command) => command.includes('supervisor.js'))).toHaveLength(1);
  expect(
    commands.filter((command) => command.includes('--remote-debugging-pipe') && !command.includes('--type=')),
  ).toHaveLength(1);
});

test.each(variants('xvnc', 'headless'))(
  'under %s, stop leaves no process, and a fresh login survives it',
  async (display) => {
    const [pillion, site] = [ownPillion({ PILLION_DISPLAY: display }), await ownSite(cookiePages)];
    const agent = await pillion.connect();
    const lane = await agent.lane({ label: 'shopping' });
    await lane.go(site.url('/set'));
    await lane.run(`await page.evaluate(() => localStorage.token = 'kept')`);
    const { pids } = await pillion.status();
    expect(commandOf(pids.chrome).includes('--no-sandbox')).toBe(process.getuid() === 0);
    expect(pids.display !== null).toBe(display === 'xvnc');

    expect(await pillion.cli('stop')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('"shopping" with 1 tab'),
    });
    const interrupted = failure(lane.script(`await fetch('${site.url('/running')}'); while (true);`));
    await site.saw('/running');
    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    expect(processesOf(pillion.folder)).toEqual([]);
    expect((await interrupted).line).toContain('stopped');

    expect((await failure(lane.call('listTabs'))).code).toBe('LANE_NOT_FOUND');
    const next = await agent.lane();
    expect(await whoIs(next, site)).toBe('user=ann');
    expect(await next.run('return page.evaluate(() => localStorage.token)')).toBe('kept');
    expect(await agent.json('browserStatus')).toMatchObject({ tabs: 1, lastStop: { why: 'pillion stop' } });
    expect(site.requests.filter((path) => path === '/set')).toHaveLength(1);
  },
);

test('everything stops when idle, but not while a lane lives, and the next call starts it again', async () => {
  const pillion = ownPillion({ PILLION_IDLE_STOP: '2' });
  const agent = await pillion.connect();
  const lane = await agent.lane();
  await lane.script('');
  await lane.call('showBrowser', { waitSeconds: 3 });
  await lane.call('destroyLane');
  await expect.poll(() => processesOf(pillion.folder)).toEqual([]);
  expect(await agent.json('browserStatus')).toMatchObject({ browser: 'stopped', lastStop: { why: 'idle' } });
});

test('a missing Chrome is named, and a Chrome that will not start is quoted', async () => {
  const pillion = ownPillion({ PILLION_CHROME: '~/bin/chrome' });
  const agent = await pillion.connect();
  const lane = await agent.lane();
  expect(await failure(lane.script(''))).toMatchObject({
    code: 'CHROME_NOT_FOUND',
    line: expect.stringContaining('~/bin/chrome'),
  });
  expect((await failure(lane.call('showBrowser'))).code).toBe('CHROME_NOT_FOUND');
  expect(await agent.json('browserStatus')).toMatchObject({ lanes: 1, claims: 0 });

  const chrome = path.join(pillion.env.HOME, 'bin', 'chrome');
  fs.mkdirSync(path.dirname(chrome));
  fs.writeFileSync(chrome, '#!/bin/sh\necho try >> "$HOME/tries"; echo "libfoo is missing" >&2; exit 127', {
    mode: 0o755,
  });
  expect(await failure(lane.script(''))).toMatchObject({
    code: 'BROWSER_FAILED',
    line: expect.stringContaining('libfoo is missing'),
  });
  expect(fs.readFileSync(path.join(pillion.env.HOME, 'tries'), 'utf8')).toBe('try\n'.repeat(4));

  fs.writeFileSync(chrome, `#!/bin/sh\nexec "${executable}" "$@"`);
  expect(await lane.run('return 1')).toBe(1);
});

thorough("a headless window that the user's flags have maximised is left so", async () => {
  const flags = JSON.stringify([...offlineFlags, '--start-maximized']);
  const pillion = ownPillion({ PILLION_DISPLAY: 'headless', PILLION_CHROME_ARGS: flags });
  const lane = await (await pillion.connect()).lane();
  expect(await lane.run('return page.evaluate(() => innerWidth)')).toBe(1280);
});

test('without the display programs, auto falls back to headless and xvnc says what to install', async () => {
  const auto = await ownPillion({ PILLION_DISPLAY: '', PATH: '/nowhere' }).connect();
  expect(await auto.json('browserStatus')).toMatchObject({
    display: 'headless',
    displayWhy: expect.stringContaining('openbox'),
  });
  const forced = await (await ownPillion({ PILLION_DISPLAY: 'xvnc', PATH: '/nowhere' }).connect()).lane();
  expect(await failure(forced.script(''))).toMatchObject({
    code: 'DISPLAY_NOT_FOUND',
    line: expect.stringContaining('tigervnc'),
  });
  const { display } = await (await ownPillion({ PILLION_DISPLAY: '' }).connect()).json('browserStatus');
  expect(display).toMatch(process.getuid() === 0 ? 'xvnc' : /^(sway|xvnc)$/);
});

test('a state folder that cannot be written is a coded error, until it is mended', async () => {
  const pillion = ownPillion();
  fs.writeFileSync(pillion.env.PILLION_STATE, 'a file is in the way');
  const agent = await pillion.connect();
  expect((await agent.client.listTools()).tools.length).toBeGreaterThan(0);
  expect(await failure(agent.lane())).toMatchObject({
    code: 'STATE_UNUSABLE',
    line: expect.stringContaining('PILLION_STATE'),
  });
  fs.rmSync(pillion.env.PILLION_STATE);
  expect((await agent.lane()).id).toHaveLength(16);
  expect(fs.statSync(pillion.env.PILLION_STATE).mode & 0o777).toBe(0o700);
  expect(fs.statSync(path.join(pillion.env.PILLION_STATE, 'run', 'supervisor.sock')).mode & 0o777).toBe(0o600);
});

test('a long state folder with spaces works, by any of its names', async () => {
  const pillion = ownPillion({ PILLION_DISPLAY: 'xvnc' });
  pillion.env.PILLION_STATE = path.join(pillion.folder, 'é long name '.repeat(12).trim());
  const lane = await (await pillion.connect()).lane();
  await lane.run('state.kept = 1');
  fs.symlinkSync(pillion.env.PILLION_STATE, path.join(pillion.env.HOME, 'link'));
  const other = await pillion.connect({ env: { PILLION_STATE: '~/link/' } });
  expect(await other.inLane(lane.id).run('return state.kept')).toBe(1);
});

test("a bad setting is named, and so is one that differs from the running supervisor's", async () => {
  const pillion = ownPillion();
  const bad = await pillion.connect({ env: { PILLION_SCREEN: 'big' } });
  expect(await failure(bad.lane())).toMatchObject({
    code: 'BAD_SETTING',
    line: expect.stringContaining('PILLION_SCREEN'),
  });
  await (await pillion.connect()).lane();
  const other = await pillion.connect({ env: { PILLION_MAX_TABS: '7' } });
  expect(await failure(other.lane())).toMatchObject({
    code: 'CONFIG_MISMATCH',
    line: expect.stringContaining('PILLION_MAX_TABS'),
  });
  expect((await other.json('browserStatus')).lanes).toBe(1);
  const same = await pillion.connect({ env: { PILLION_SCREEN: ' 1280 X 800', PILLION_DISPLAY: '' } });
  expect((await same.lane()).id).toHaveLength(16);
});

thorough('a profile keeps the password store that it began with', async () => {
  const pillion = ownPillion();
  await (await (await pillion.connect()).lane()).script('');
  await pillion.cli('stop', '--force');
  const flags = JSON.stringify([...offlineFlags, '--password-store=kwallet6']);
  const lane = await (await pillion.connect({ env: { PILLION_CHROME_ARGS: flags } })).lane();
  expect(await failure(lane.script(''))).toMatchObject({
    code: 'BAD_SETTING',
    line: expect.stringContaining('it uses basic'),
  });
});

test('the folder of the client that started Pillion may be deleted', async () => {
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
