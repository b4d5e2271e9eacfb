import fs from 'node:fs';
import os from 'node:os';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { parseStored, storedNames } from '../src/core/stored/formats.ts';
import { executable, offlineFlags } from './support/chromium.js';
import { kill, PROBED, readState, stateFile } from './support/faults.js';
import { failure } from './support/pillion.js';
import { isAlive, processesOf } from './support/processes.js';
import { cookiePages, ownPillion, ownSite } from './support/shared.js';

// What is on the disk is stale, damaged or out of room.

const samples = new URL('./formats/', import.meta.url);
const who = async (lane, site) => (await lane.open(site.url('/who'))).split('\n').at(-1);

test.each(fs.readdirSync(samples))('the files of format %s open whole', async (version) => {
  const folder = new URL(`${version}/`, samples);
  expect(fs.readdirSync(folder).toSorted()).toEqual(storedNames.toSorted());
  for (const name of storedNames) {
    const text = fs.readFileSync(new URL(name, folder), 'utf8');
    expect(parseStored(name, text)).toEqual(JSON.parse(text));
    expect(parseStored(name, `\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(JSON.parse(text));
  }

  // The sample names a secret, which must not be looked for in a real keyring.
  const pillion = ownPillion({ DBUS_SESSION_BUS_ADDRESS: 'disabled:' });
  fs.cpSync(folder, pillion.env.PILLION_STATE, { recursive: true });
  const agent = await pillion.connect();
  expect((await failure(agent.inLane('00000000000000a2').call('listTabs'))).line).toContain('expired after 5 minutes');
  expect((await failure(agent.inLane('00000000000000a3').call('listTabs'))).line).toContain('destroyLane');
  const lane = agent.inLane('00000000000000a1');
  expect((await failure(lane.script(''))).code).toBe('REFUSED');
  expect((await failure(lane.text('observe'))).code).toBe('HANDOFF_CANCELLED');
  expect(await lane.text('observe')).toMatch(/^tab t13 .*with it t7, t12/s);
  expect(await agent.json('browserStatus')).toMatchObject({ lanes: 1, lastStop: { why: 'idle' } });
});

test('after a reboot, nothing stale is in the way, and no program that has one of the old pids is signalled', async () => {
  const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc' }), await ownSite(cookiePages)];
  const agent = await pillion.connect();
  await (await agent.lane()).open(site.url('/set'));
  await pillion.cli('stop', '--force');
  await (await agent.lane()).text('observe');
  const { pids } = await pillion.status();
  await kill(pids.supervisor, pids.chrome, pids.display);
  await expect.poll(() => processesOf(pillion.folder)).toEqual([]);

  // The person's own browser, which Chrome would take for a hung copy of itself.
  const profile = fs.mkdtempSync(`${os.tmpdir()}/bystander-`);
  const flags = [
    ...offlineFlags,
    '--headless',
    '--no-sandbox',
    '--remote-debugging-port=0',
    `--user-data-dir=${profile}`,
  ];
  const bystander = execa(executable, flags, { detached: true, reject: false });
  onTestFinished(async () => {
    process.kill(-bystander.pid, 'SIGKILL');
    await bystander;
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  const reuse = (key, value) => (key === 'pid' ? bystander.pid : value);
  fs.writeFileSync(stateFile(pillion, 'processes.json'), JSON.stringify(readState(pillion, 'processes.json'), reuse));
  fs.rmSync(stateFile(pillion, 'profile', 'SingletonLock'));
  fs.symlinkSync(`${os.hostname()}-${bystander.pid}`, stateFile(pillion, 'profile', 'SingletonLock'));
  fs.mkdirSync(stateFile(pillion, 'starting.lock'));
  fs.utimesSync(stateFile(pillion, 'starting.lock'), 0, 0);

  expect((await pillion.status()).pids).toEqual({ supervisor: null, chrome: null, display: null });
  expect(await who(await agent.lane(), site)).toBe('"user=ann"');
  await pillion.cli('stop', '--force');
  expect(isAlive(bystander.pid)).toBe(true);
});

test('a damaged file is set aside, one from a newer Pillion is refused, and logins outlast both', async () => {
  const pages = { ...cookiePages, '/': `<script>fetch('/late').then(() => fetch('/signed-in'))</script>` };
  const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc' }), await ownSite(pages)];
  const late = site.hold('/late');
  const agent = await pillion.connect();
  const lane = await agent.lane();
  await lane.open(site.url());
  const spoil = async (name, change) => {
    const supervisors = processesOf(pillion.folder).filter(({ command }) => command.includes('supervisor.js'));
    await kill(...supervisors.map(({ pid }) => pid));
    const text = change(fs.readFileSync(stateFile(pillion, name), 'utf8'));
    fs.writeFileSync(stateFile(pillion, name), text);
    return text;
  };

  const newer = await spoil('lanes.json', (text) => text.replace('"version":1', '"version":2'));
  expect(await failure(agent.lane())).toMatchObject({
    code: 'STATE_UNUSABLE',
    line: expect.stringMatching(/lanes.json.*newer/),
  });
  expect(fs.readFileSync(stateFile(pillion, 'lanes.json'), 'utf8')).toBe(newer);

  const half = await spoil('lanes.json', (text) => text.slice(0, text.length / 2));
  expect((await failure(lane.call('listTabs'))).line).toMatch(/LANE_NOT_FOUND.*damaged/);
  expect(fs.readFileSync(stateFile(pillion, 'lanes.json.damaged'), 'utf8')).toBe(half);
  await expect.poll(() => agent.inLane('orphan').call('listTabs')).toMatchObject([{ url: site.url() }]);
  expect((await agent.json('browserStatus')).warnings).toEqual([expect.stringContaining('lanes.json.damaged')]);

  const { pids } = await pillion.status();
  await spoil('processes.json', () => '\0\0\0');
  // With no supervisor to write it out, this login is kept only if Chrome is closed cleanly.
  pages['/set'](null, await late);
  await site.saw('/signed-in');
  expect(await who(await agent.lane(), site)).toBe('"user=ann"');
  expect([pids.chrome, pids.display].filter(isAlive)).toEqual([]);
});

test('with no room on the disk, lanes go on, nothing new is promised, and the records stay whole', async () => {
  const pillion = ownPillion(PROBED);
  const agent = await pillion.connect();
  const [lane, unstarted] = [await agent.lane(), await agent.lane()];
  const { supervisor } = (await pillion.status()).pids;
  const allowFiles = (size) => execa('prlimit', [`--pid=${supervisor}`, `--fsize=${size}:`]);

  await allowFiles(0);
  expect(await failure(unstarted.text('observe'))).toMatchObject({
    code: 'STATE_UNUSABLE',
    line: expect.stringContaining('free some space'),
  });
  expect(fs.existsSync(stateFile(pillion, 'profile'))).toBe(false);
  await allowFiles('unlimited');
  await lane.text('observe');

  await allowFiles(0);
  expect((await failure(agent.lane())).code).toBe('STATE_UNUSABLE');
  expect((await failure(lane.text('evaluate', { expression: '"x".repeat(1e5)' }))).line).toMatch(
    /^.STATE_UNUSABLE.*ran.*xxx/,
  );
  expect(await lane.text('observe', { tab: 'new' })).toMatch(/^tab t2/);
  expect((await agent.json('browserStatus')).warnings).toEqual([expect.stringContaining('lanes.json')]);
  expect(readState(pillion, 'lanes.json').lastTab).toBe(1);
  await allowFiles('unlimited');
  await agent.lane();
  expect(readState(pillion, 'lanes.json').lastTab).toBe(2);
  expect((await agent.json('browserStatus')).warnings).toBeUndefined();
});

test('the log has every transition and restart, and nothing of a page, a caller or a lane', async () => {
  const [pillion, site] = [ownPillion(), await ownSite({ '/hush-path': '<title>hush</title><input value="hush">' })];
  const lane = await (await pillion.connect()).lane({ label: 'hush' });
  await lane.open(site.url('/hush-path'));
  await lane.call('showBrowser', { reason: 'hush' });
  await failure(lane.text('evaluate', { expression: 'throw new Error("hush")' }));
  await kill((await pillion.status()).pids.chrome);
  await expect.poll(() => lane.text('observe')).toContain('went away');
  await pillion.cli('stop', '--force');

  const logs = fs
    .readdirSync(stateFile(pillion, 'logs'))
    .map((name) => fs.readFileSync(stateFile(pillion, 'logs', name), 'utf8'));
  expect(logs.join()).not.toMatch(new RegExp(`hush|${lane.id}`));
  const entries = fs
    .readFileSync(stateFile(pillion, 'logs', 'events.log'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const entered = [
    'browser.starting.chrome',
    'lane.open.calls.working.running',
    'handoff.shown',
    'browser.backingOff',
    'supervisor.stopped',
  ];
  expect(entries.flatMap(({ to = [] }) => to)).toEqual(expect.arrayContaining(entered));
  expect(entries).toContainEqual({
    at: expect.any(String),
    event: 'browser.down',
    code: 'BROWSER_LOST',
    what: 'Chrome was ended by SIGKILL',
  });
});
