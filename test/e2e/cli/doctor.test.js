import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lackOf } from '../../../src/actors/display/programs.ts';
import { writeLauncher } from '../../support/chromium.js';
import { entry } from '../../support/pillion.js';
import { ownPillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';

let pillion;

/** The report, with `on(topic)` giving that topic's lines and their fixes. */
async function doctor() {
  const { stdout, exitCode } = await pillion.cli('doctor');
  const findings = stdout
    .replace(/\n +fix:/g, ' fix:')
    .replace(/ +/g, ' ')
    .split('\n');
  return { exitCode, stdout, on: (topic) => findings.filter((line) => line.split(' ')[1] === topic).join('\n') };
}

function writeProgram(name, body) {
  const file = path.join(pillion.folder, name);
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

test('a working machine passes, and the doctor leaves no files behind', async () => {
  pillion = ownPillion();
  pillion.env.TMPDIR = pillion.folder;
  const { exitCode, stdout, on } = await doctor();
  expect(exitCode, stdout).toBe(0);
  expect(on('node')).toContain(`ok node ${process.versions.node}`);
  expect(on('browser')).toMatch(/^ok browser \w+ \d+\.[\d.]+, at .* starts and answers/);
  expect(on('display')).toBe('ok display headless, because PILLION_DISPLAY says so');
  expect(on('sandbox')).toMatch(process.getuid() === 0 ? /^warn sandbox off.* root fix:/ : /^ok sandbox on/);
  expect(on('presenter')).toMatch(/^ok presenter web/);
  if (process.platform === 'linux') expect(on('keyring')).toMatch(/^warn keyring .* fix: for secrets, install/);
  expect(on('supervisor')).toMatch(/^ok supervisor not running/);
  expect(on('logs')).toContain(path.join(pillion.env.PILLION_STATE, 'logs'));
  const [common, vsCode] = stdout.match(/\{.*\}/g).map((json) => JSON.parse(json));
  expect(common.mcpServers.pillion).toEqual({ command: process.execPath, args: [fs.realpathSync(entry), 'serve'] });
  expect(vsCode.servers.pillion).toEqual({ type: 'stdio', ...common.mcpServers.pillion });
  expect(fs.readdirSync(pillion.folder).filter((name) => /state|pillion/.test(name))).toEqual([]);
});

thorough('auto picks a hidden display when one is installed, and runs the browser on it', async ({ skip }) => {
  skip(lackOf('xvnc') !== undefined);
  pillion = ownPillion({ PILLION_DISPLAY: 'auto' });
  const { exitCode, stdout, on } = await doctor();
  expect(exitCode, stdout).toBe(0);
  expect(on('display')).toMatch(/^ok display (xvnc|sway), because .* are installed/);
});

thorough.for([
  ['auto', /^warn display headless.* fix: install Xvnc and openbox/, 0],
  ['xvnc', /^FAIL display Xvnc and openbox are missing fix: .*PILLION_DISPLAY=headless/, 1],
])('with no Xvnc and the display %s, it says what to install', async ([display, finding, code], { skip }) => {
  skip(process.platform !== 'linux');
  pillion = ownPillion({ PILLION_DISPLAY: display });
  const browser = writeProgram('browser', `PATH='${process.env.PATH}' exec '${writeLauncher(pillion.folder)}' "$@"`);
  Object.assign(pillion.env, { PATH: pillion.folder, PILLION_CHROME: browser });
  const { exitCode, on } = await doctor();
  expect(on('display')).toMatch(finding);
  expect(on('browser')).toMatch(/^ok/);
  expect(exitCode).toBe(code);
});

thorough('an Xvnc that cannot start is quoted', async () => {
  pillion = ownPillion({ PILLION_DISPLAY: 'xvnc' });
  for (const name of ['Xtigervnc', 'openbox']) writeProgram(name, 'echo no keymap; exit 1');
  pillion.env.PATH = `${pillion.folder}:${process.env.PATH}`;
  const { exitCode, on } = await doctor();
  expect(on('display')).toMatch(/^FAIL .*no keymap.* fix: reinstall Xvnc/);
  expect(exitCode).toBe(1);
});

thorough.each([
  ['libnss3.so: cannot open shared object file', /libnss3.* fix: .*reinstall the browser/],
  ['No usable sandbox!', /No usable sandbox.* fix: let Chrome use its sandbox/],
])('a browser that dies saying %j gets its own fix', async (words, finding) => {
  pillion = ownPillion();
  pillion.env.PILLION_CHROME = writeProgram('browser', `echo '${words}' >&2; exit 127`);
  const { exitCode, on } = await doctor();
  expect(on('browser')).toMatch(finding);
  expect(exitCode).toBe(1);
});

test('every problem is named in one run', async () => {
  pillion = ownPillion({
    PILLION_CHROME: '/no/such/browser',
    PILLION_SCREEN: 'big',
    PILLION_IDLE_STOP: '-1',
    PILLION_DISPLY: 'xvnc',
    PILLION_SECRET_SHOP: 'hunter2',
  });
  pillion.env.PILLION_STATE = path.join(writeProgram('a-file', ''), 'state');
  const { exitCode, stdout, on } = await doctor();
  expect(on('settings')).toMatch(/FAIL settings PILLION_SCREEN cannot be "big" fix: use WIDTHxHEIGHT/);
  expect(on('settings')).toMatch(/FAIL settings PILLION_IDLE_STOP/);
  expect(on('settings')).toMatch(/FAIL settings PILLION_SECRET_SHOP_ORIGIN is not set/);
  expect(on('settings')).toMatch(/warn settings PILLION_DISPLY is ignored/);
  expect(on('browser')).toMatch(/^FAIL browser PILLION_CHROME is .* fix: install Chrome/);
  expect(on('state')).toMatch(/^FAIL .*a-file" is not a folder fix: .*PILLION_STATE/);
  expect(stdout).toMatch(/5 problems would stop Pillion from working\.$/);
  expect(exitCode).toBe(1);
});

thorough('it leaves a running supervisor alone, and finds what a killed one left', async () => {
  pillion = ownPillion();
  const lane = await (await pillion.connect()).lane();
  await lane.run('state.kept = true');
  const { pids } = await pillion.status();
  const running = await doctor();
  expect(running.on('supervisor')).toContain(`ok supervisor running (pid ${pids.supervisor}): browser running`);
  expect(running.exitCode).toBe(0);
  expect(await lane.run('return state.kept')).toBe(true);

  process.kill(pids.supervisor, 'SIGKILL');
  await expect.poll(async () => (await pillion.status()).supervisor).toBe('stopped');
  const killed = await doctor();
  expect(killed.on('supervisor')).toMatch(new RegExp(`^warn .*chrome \\(pid ${pids.chrome}\\) fix: .*pillion stop`));
  expect((await pillion.status()).supervisor).toBe('stopped');
});
