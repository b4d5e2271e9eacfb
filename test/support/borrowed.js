import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { channelPages, tryChannels } from './channels.js';
import { executable, leanFlags } from './chromium.js';
import { failure } from './pillion.js';
import { cookiePages } from './shared.js';
import { watchedSite } from './watched-site.js';

/** A browser that Pillion did not start. `port` is the one that it debugs on. */
export async function startBrowser(profile, flags, env) {
  const portFile = path.join(profile, 'DevToolsActivePort');
  fs.rmSync(portFile, { force: true });
  const usual = [
    ...leanFlags,
    '--no-sandbox',
    '--no-first-run',
    '--password-store=basic',
    `--user-data-dir=${profile}`,
  ];
  const program = execa(executable, [...usual, ...flags], { env, reject: false, detached: true, stdio: 'ignore' });
  const end = async () => {
    if (program.exitCode === null && !program.signalCode) process.kill(-program.pid, 'SIGKILL');
    await program;
  };
  const fixed = flags.join().match(/debugging-port=([1-9]\d*)/)?.[1];
  const portOf = () => fixed ?? fs.readFileSync(portFile, 'utf8').match(/^\d+(?=\n)/)[0];
  await expect.poll(() => fetch(`http://127.0.0.1:${portOf()}/json/version`)).toBeTruthy();
  return { pid: program.pid, port: portOf(), end };
}

/** The person's everyday Chrome, in the usual folder, with remote debugging turned on as they would do it. */
export function startEverydayChrome(home, desktop, urls) {
  const profile = path.join(home, '.config', 'chromium');
  fs.mkdirSync(profile, { recursive: true });
  const allowed = { devtools: { remote_debugging: { 'user-enabled': true } } };
  fs.writeFileSync(path.join(profile, 'Local State'), JSON.stringify(allowed));
  return startBrowser(profile, urls, { ...desktop.env, HOME: home });
}

/** Tries the guards that a borrowed browser on this machine can hold, and those that it cannot. It must be signed in. */
export async function checkGuards(pillion) {
  const pages = { ...channelPages, ...cookiePages, '/word': '<input type=password><a href=/word download>Save</a>' };
  const sites = await Promise.all([1, 2, 3].map(() => watchedSite('http', pages)));
  for (const { close } of sites) onTestFinished(close);
  const [home, readable, forbidden] = sites;
  const laneUnder = async (...args) => (await pillion.connect({ args })).lane();
  const refusal = async (call) => (await failure(call)).line;

  const lane = await laneUnder(
    '--write-origins',
    `${home.origin},${home.url('', 'localhost')}`,
    '--read-origins',
    readable.origin,
    '--deny',
    'credentials',
  );
  expect(await lane.open(home.url('/who'))).toContain('user=ann');
  expect(await tryChannels(lane, home, forbidden.origin)).toContain('may not reach');
  expect(await tryChannels(lane, home, readable.origin)).toContain('may only read');
  expect(forbidden.connections).toBe(0);
  expect(new Set(readable.log.map((line) => line.split(' ')[0]))).toEqual(new Set(['GET']));
  await lane.open(home.url('/word'));
  const act = (by, step) => by.text('act', { steps: [step] });
  expect(await refusal(act(lane, { do: 'fill', selector: 'input', text: 'x' }))).toContain('leaves to the person');
  expect(await act(lane, { do: 'download', selector: 'a' })).toMatch(/^download "/m);

  const asking = await laneUnder('--confirm', 'download');
  await asking.text('navigate', { url: home.url('/word') });
  expect(await refusal(act(asking, { do: 'click', selector: 'a' }))).toMatch(/^\[CONFIRMATION_PENDING\]/);
  const outside = await laneUnder('--public-only');
  expect(await refusal(outside.text('navigate', { url: forbidden.url('/', 'localhost') }))).toContain('public address');
  for (const flags of [
    ['--confirm', 'submit'],
    ['--read-origins', 'https://shop.test'],
  ])
    expect(await refusal(laneUnder(...flags))).toMatch(/^\[REFUSED\] .* other tabs/);
  await Promise.all([lane, asking, outside].map((each) => each.call('destroyLane')));
}
