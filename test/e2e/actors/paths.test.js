import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { stateFile } from '../../support/faults.js';
import { lineOf } from '../../support/pillion.js';
import { ownPillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';

test('a state folder that cannot be written is a coded error, until it is mended', async () => {
  const pillion = ownPillion();
  fs.writeFileSync(pillion.env.PILLION_STATE, 'a file is in the way');
  const agent = await pillion.connect();
  expect((await agent.client.listTools()).tools.length).toBeGreaterThan(0);
  expect(await lineOf(agent.lane())).toMatch(/^\[STATE_UNUSABLE\] .*PILLION_STATE/);
  fs.rmSync(pillion.env.PILLION_STATE);
  expect((await agent.lane()).id).toHaveLength(16);
});

test("the state folder and the supervisor's socket are open only to their owner", async () => {
  const pillion = ownPillion();
  await (await pillion.connect()).lane();
  const modeOf = (...names) => fs.statSync(stateFile(pillion, ...names)).mode & 0o777;
  expect([modeOf(), modeOf('run', 'supervisor.sock')]).toEqual([0o700, 0o600]);
});

thorough('a long state folder with spaces works, by any of its names', async () => {
  const pillion = ownPillion({ PILLION_DISPLAY: 'xvnc' });
  pillion.env.PILLION_STATE = path.join(pillion.folder, 'é long name '.repeat(12).trim());
  const lane = await (await pillion.connect()).lane();
  await lane.run('state.kept = 1');
  fs.symlinkSync(pillion.env.PILLION_STATE, path.join(pillion.env.HOME, 'link'));
  const other = await pillion.connect({ env: { PILLION_STATE: '~/link/' } });
  expect(await other.inLane(lane.id).run('return state.kept')).toBe(1);
});

test.for(['serve', 'show', 'lock'])('%s refuses an unexpanded state folder, and makes nothing', async (command) => {
  const pillion = ownPillion({ PILLION_STATE: '$HOME/x' });
  const { exitCode, stderr } = await pillion.cli(command);
  expect(stderr).toMatch(/^\[BAD_SETTING\] PILLION_STATE holds "\$HOME", a variable that nothing has expanded/);
  expect(exitCode).toBe(1);
  expect(fs.readdirSync(pillion.folder)).toEqual([]);
});

test('a state folder that exists may have any name', async () => {
  const pillion = ownPillion();
  pillion.env.PILLION_STATE = path.join(pillion.folder, '$WORK');
  fs.mkdirSync(pillion.env.PILLION_STATE);
  expect((await (await pillion.connect()).lane()).id).toHaveLength(16);
});

test('a hosted server does not start with an unexpanded key', async () => {
  const pillion = ownPillion({ PILLION_API_KEYS: `\${A_LONG_NAME_OF_32_CHARACTERS_OR_MORE}` });
  const { exitCode, stderr } = await pillion.cli('serve', '--http', '0');
  expect(stderr).toMatch(/^\[BAD_SETTING\] key 1 in PILLION_API_KEYS is a variable that nothing has expanded/);
  expect(exitCode).toBe(1);
});

test('an empty --files does not open the working folder', async () => {
  expect((await ownPillion().cli('serve', '--files', '')).stderr).toContain(
    '--files takes a folder, and was given nothing',
  );
});
