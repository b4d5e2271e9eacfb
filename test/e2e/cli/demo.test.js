import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterEach, expect, onTestFinished } from 'vitest';
import { lackOf } from '../../../src/actors/display/programs.ts';
import { launchPerson, offlineFlags } from '../../support/chromium.js';
import { entry, makePillion } from '../../support/pillion.js';
import { thorough, tiered } from '../../support/thorough.js';

let pillion;
let started;

afterEach(async () => {
  started?.kill('SIGINT');
  await started;
  await pillion.end();
});

/** A new user's settings, with which the demo has to make its own state folder, under `tmp`, and go offline itself. */
function newcomer(settings) {
  pillion = makePillion({ PILLION_CHROME_ARGS: '', ...settings });
  const tmp = path.join(pillion.folder, 'tmp');
  fs.mkdirSync(tmp);
  return { PILLION_STATE: '', TMPDIR: tmp };
}

/** Starts the demo in its own process group, as a terminal would. */
function demo(args, env) {
  const options = { env: { ...pillion.env, ...env }, extendEnv: false, reject: false, all: true, detached: true };
  started = execa(process.execPath, [entry, 'demo', ...args], { ...options, forceKillAfterDelay: false });
  return started;
}

function waitForOutput(running, pattern) {
  let output = '';
  return new Promise((resolve, reject) => {
    running.stdout.on('data', (chunk) => {
      output += chunk;
      if (pattern.test(output)) resolve(output.match(pattern));
    });
    running.then(({ all }) => reject(new Error(`the demo ended without saying ${pattern}:\n${all}`)));
  });
}

const viewerUrl = async (running) => (await waitForOutput(running, /Viewer +(\S+)\n/))[1];

async function press(url, button, note = '') {
  const person = await launchPerson();
  onTestFinished(() => person.close());
  const page = await person.newPage();
  await page.goto(url);
  await page.locator('[data-state="handoff.awaitingClose"][data-active="true"]').first().waitFor({ state: 'attached' });
  await page.getByRole('textbox', { name: 'Note' }).fill(note);
  await page.getByRole('button', { name: button }).click();
}

/** Whatever the demo starts inherits its TMPDIR, or names a folder in it. */
function expectNothingLeft({ TMPDIR }) {
  expect(fs.readdirSync(TMPDIR).filter((name) => /^(pillion|playwright)/.test(name))).toEqual([]);
  const survivors = () => processes('environ', 'cmdline').filter((text) => text.includes(TMPDIR));
  return expect.poll(survivors).toEqual([]);
}

function processes(...files) {
  const pids = process.platform === 'linux' ? fs.readdirSync('/proc').filter(Number) : [];
  return pids.flatMap((pid) => {
    try {
      return files.map((file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8')).join(' ');
    } catch {
      return [];
    }
  });
}

thorough.for([
  ['headless', ['--auto']],
  ['xvnc', []],
])('under %s, with %j and no terminal, the agent reads the signed-in page', async ([display, args], { skip }) => {
  // The demo must leave aside the person's everyday Chrome, which is not running here.
  const env = newcomer({ PILLION_DISPLAY: display, PILLION_PRESENTER: '', PILLION_BROWSER: 'attach' });
  skip(display === 'xvnc' && lackOf('xvnc') !== undefined, 'Xvnc is not installed');
  const { all, exitCode } = await demo(args, env);
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/blocked: login-wall.*awaitingClose.*rehidden: done.*read 3 invoices.*Two helmets/s);
  await expectNothingLeft(env);
});

thorough.each([
  ['Cancel', /rehidden: cancelled, with the note "Not now".*did not finish: the handoff was cancelled/s],
  ['Done', /did not finish: Done was pressed, but nobody had signed in/],
])('%s without signing in fails, and says so', async (button, message) => {
  const env = newcomer();
  const running = demo(['--manual'], env);
  await press(await viewerUrl(running), button, 'Not now');
  const { all, exitCode } = await running;
  expect(all).toMatch(/Your turn.*Username +ada.*Password +ride-along/s);
  expect(all).toMatch(message);
  expect(exitCode).toBe(1);
  await expectNothingLeft(env);
});

thorough('a person who never comes is a timeout', async () => {
  const { all, exitCode } = await demo(['--manual'], newcomer({ PILLION_HANDOFF_TIMEOUT: '1' }));
  expect(all).toMatch(/did not finish: nobody used the viewer in time/);
  expect(exitCode).toBe(1);
});

thorough.each([
  ['while it waits for the person', '--manual', /agent is waiting/],
  ['while Chrome starts', '--manual', /meets a wall/],
  ['while the second browser plays', '--auto', /has control/],
])('Ctrl+C %s leaves nothing behind', async (_, flag, moment) => {
  const env = newcomer();
  const running = demo([flag], env);
  await waitForOutput(running, moment);
  process.kill(-running.pid, 'SIGINT');
  const { all, exitCode } = await running;
  expect(all).toMatch(/it was interrupted/);
  expect(exitCode).toBe(1);
  await expectNothingLeft(env);
});

thorough("it joins a running Pillion as it is, and leaves the others' lanes", async () => {
  pillion = makePillion({ PILLION_CHROME_ARGS: JSON.stringify(['--lang=de', ...offlineFlags.slice(1)]) });
  const lane = await (await pillion.connect()).lane();
  await lane.run('state.kept = true');
  const { all, exitCode } = await demo(['--auto']);
  expect(exitCode, all).toBe(0);
  expect(await lane.run('return state.kept')).toBe(true);
  expect((await pillion.status()).lanes.map(({ lane }) => lane)).toEqual([lane.id]);
});

thorough('in PILLION_STATE, it stops what it started, and keeps the folder', async () => {
  pillion = makePillion({ PILLION_CHROME_ARGS: '["--lang=de"]' });
  const running = demo(['--manual']);
  await viewerUrl(running);
  const { stdout: flags } = await execa('ps', ['-ww', '-o', 'args=', '-p', `${(await pillion.status()).pids.chrome}`]);
  for (const flag of ['--lang=de', ...offlineFlags]) expect(flags).toContain(flag);
  process.kill(-running.pid, 'SIGINT');
  await running;
  expect((await pillion.status()).pids).toEqual({ supervisor: null, chrome: null, display: null });
  expect(fs.existsSync(path.join(pillion.env.PILLION_STATE, 'profile'))).toBe(true);
});

thorough('it does not stop a Pillion that someone joined meanwhile', async () => {
  pillion = makePillion();
  const running = demo(['--manual']);
  await viewerUrl(running);
  const lane = await (await pillion.connect()).lane();
  process.kill(-running.pid, 'SIGINT');
  expect((await running).all).toMatch(/Others are now using Pillion/);
  expect((await pillion.status()).lanes.map(({ lane }) => lane)).toEqual([lane.id]);
});

tiered(
  [
    [[], { PILLION_CHROME: '/no/such/browser' }, /^\[CHROME_NOT_FOUND\] .* -- install/, 1],
    [[], { PILLION_SCREEN: 'big' }, /^\[BAD_SETTING\] PILLION_SCREEN/, 1],
    [['--auto', '--manual'], {}, /cannot be used together/, 2],
  ],
  [[['--manual'], { PILLION_PRESENTER: 'none' }, /did not finish: \[NO_PRESENTER\]/, 1]],
)('%j with %j is refused', async (args, settings, message, code) => {
  const env = newcomer(settings);
  const { stderr, exitCode } = await demo(args, env);
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(code);
  await expectNothingLeft(env);
});
