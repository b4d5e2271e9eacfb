import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { processesOf } from '../../support/processes.js';
import { ownPillion, sharePillion } from '../../support/shared.js';
import { askSupervisor } from '../../support/sockets.js';
import { thorough } from '../../support/thorough.js';

test('help, version and skill print what they promise', async () => {
  const { cli } = ownPillion();
  const { stdout: help } = await cli('--help');
  for (const command of ['serve', 'show', 'hide', 'stop', 'watch', 'status', 'doctor', 'demo', 'skill'])
    expect(help).toContain(`\n  ${command} `);
  expect(await cli('stop', '--help')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('--force') });
  expect((await cli('--version')).stdout).toBe(version);
  expect(fs.readFileSync(path.join((await cli('skill')).stdout, 'SKILL.md'), 'utf8')).toMatch(
    /^---\nname: using-pillion\n/,
  );
});

test.each([
  [[], 'Usage'],
  [['fly'], '"fly"'],
  [['stop', '--forse'], '--forse'],
  [['status', 'now'], 'now'],
  [['serve', '--tools', 'all'], '"all"'],
  [['serve', '--deny', 'scripts'], '"scripts"'],
  [['serve', '--allow', 'script', '--deny', 'script'], 'both'],
])('%j is a usage error', async (args, named) => {
  expect(await ownPillion().cli(...args)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(named),
  });
});

test('status, hide and stop start nothing', async () => {
  const pillion = ownPillion();
  for (const command of ['status', 'hide', 'stop'])
    expect(await pillion.cli(command)).toMatchObject({ exitCode: 0, stdout: 'Pillion is not running.' });
  expect((await pillion.status()).pids).toEqual({ supervisor: null, chrome: null, display: null });
  expect(fs.existsSync(pillion.env.PILLION_STATE)).toBe(false);
  expect(processesOf(pillion.folder)).toEqual([]);
});

describe('while the person and two lanes claim the screen', () => {
  const shared = sharePillion();
  const cli = (...args) => shared.pillion.cli(...args);
  const status = () => shared.agent.json('browserStatus');
  let one, two, shown;

  beforeEach(async () => {
    [one, two] = [await shared.lane({ label: 'one' }), await shared.lane({ label: 'two\u001b[2J' })];
    shown = await cli('show');
    await Promise.all([one.call('showBrowser'), two.call('showBrowser')]);
  });
  afterEach(() => askSupervisor(shared.pillion.env.PILLION_STATE, { verb: 'hide', force: true }));

  test("show has printed the viewer's URL, and hideBrowser drops only its own lane's claim", async () => {
    expect(shown.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\S+$/);
    expect(await status()).toMatchObject({ onScreen: true, claims: 3 });
    expect(await one.call('hideBrowser')).toEqual({ onScreen: true, claims: 2 });
    expect(await one.call('hideBrowser')).toEqual({ onScreen: true, claims: 2 });
  });

  test("status prints a lane's handoff, and escapes its label", async () => {
    expect((await cli('status')).stdout).toContain(`${two.id} "two\\u001b[2J": idle, 1 tab, handoff shown`);
  });

  test("hide drops the person's claim, and names the lanes that still have one", async () => {
    expect(await cli('hide')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(two.id) });
    expect((await status()).claims).toBe(2);
  });

  test('hide --force withdraws the handoffs too', async () => {
    const waiting = two.call('showBrowser', { waitSeconds: 50 });
    expect((await cli('hide', '--force')).exitCode).toBe(0);
    expect(await waiting).toMatchObject({ state: 'rehidden', outcome: 'withdrawn' });
    expect(await status()).toMatchObject({ onScreen: false, claims: 0 });
  });
});

thorough("stop refuses until the person's claim is dropped", async () => {
  const { cli } = ownPillion();
  await cli('show');
  expect(await cli('stop')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('1 claim') });
  await cli('hide');
  expect((await cli('stop')).exitCode).toBe(0);
});
