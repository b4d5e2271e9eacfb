import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../../package.json';
import { processesOf } from '../../support/processes.js';
import { ownPillion } from '../../support/shared.js';

test('help, version and skill print what they promise', async () => {
  const { cli } = ownPillion();
  const { stdout: help } = await cli('--help');
  for (const verb of ['serve', 'show', 'hide', 'stop', 'watch', 'status', 'doctor', 'demo', 'skill'])
    expect(help).toContain(`\n  ${verb} `);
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
  for (const verb of ['status', 'hide', 'stop'])
    expect(await pillion.cli(verb)).toMatchObject({ exitCode: 0, stdout: 'Pillion is not running.' });
  expect((await pillion.status()).pids).toEqual({ supervisor: null, chrome: null, display: null });
  expect(fs.existsSync(pillion.env.PILLION_STATE)).toBe(false);
  expect(processesOf(pillion.folder)).toEqual([]);
});

test("claims are counted, no tool drops the person's, and hide names the lanes that hold one", async () => {
  const pillion = ownPillion();
  const agent = await pillion.connect();
  const [one, two] = [await agent.lane({ label: 'one' }), await agent.lane({ label: 'two\u001b[2J' })];
  expect((await pillion.cli('show')).stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\S+$/);
  await Promise.all([one.call('showBrowser'), two.call('showBrowser')]);
  expect(await agent.json('browserStatus')).toMatchObject({ onScreen: true, claims: 3 });
  expect(await one.call('hideBrowser')).toEqual({ onScreen: true, claims: 2 });
  expect(await one.call('hideBrowser')).toEqual({ onScreen: true, claims: 2 });
  expect((await pillion.cli('status')).stdout).toContain(`${two.id} "two\\u001b[2J": idle, 1 tab, handoff shown`);

  expect(await pillion.cli('hide')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(two.id) });
  expect((await agent.json('browserStatus')).claims).toBe(1);
  const waiting = two.call('showBrowser', { waitSeconds: 50 });
  expect((await pillion.cli('hide', '--force')).exitCode).toBe(0);
  expect(await waiting).toMatchObject({ state: 'rehidden', outcome: 'withdrawn' });
  expect(await agent.json('browserStatus')).toMatchObject({ onScreen: false, claims: 0 });

  await Promise.all([one.call('destroyLane'), two.call('destroyLane'), pillion.cli('show')]);
  expect(await pillion.cli('stop')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('1 claim') });
  await pillion.cli('hide');
  expect((await pillion.cli('stop')).exitCode).toBe(0);
});
