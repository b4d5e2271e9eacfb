import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { channelPages, tryChannels } from './channels.js';
import { executable, leanFlags } from './chromium.js';
import { lineOf } from './pillion.js';
import { ownRecordingSite } from './recording-site.js';
import { cookiePages } from './shared.js';

/** Starts a browser that is not Pillion's. `port` is its debugging port, and `end` kills it. */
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
  await vi.waitFor(() => fetch(`http://127.0.0.1:${portOf()}/json/version`), 30_000);
  return { pid: program.pid, port: portOf(), end };
}

/** Starts a Chrome with its profile in the usual folder, and remote debugging turned on as chrome://inspect does it. */
export function startEverydayChrome(home, desktop, urls) {
  const profile = path.join(home, '.config', 'chromium');
  fs.mkdirSync(profile, { recursive: true });
  const allowed = { devtools: { remote_debugging: { 'user-enabled': true } } };
  fs.writeFileSync(path.join(profile, 'Local State'), JSON.stringify(allowed));
  return startBrowser(profile, urls, { ...desktop.env, HOME: home });
}

/**
 * Declares the tests of the guards that work in a browser that Pillion did not start, and of those that are refused
 * there. That browser must have the cookie `user=ann` for 127.0.0.1.
 */
export function testGuardsInBorrowedBrowser(getPillion) {
  const pages = { ...channelPages, ...cookiePages, '/word': '<input type=password><a href=/word download>Save</a>' };
  const site = () => ownRecordingSite('http', pages);
  async function laneUnder(...args) {
    const lane = await (await getPillion().connect({ args })).lane();
    onTestFinished(() => lane.call('destroyLane'));
    return lane;
  }

  test('a lane that is limited to some origins has their logins, and no channel to the others', async () => {
    const [home, readable, forbidden] = await Promise.all([site(), site(), site()]);
    const homes = `${home.origin},${home.url('', 'localhost')}`;
    const lane = await laneUnder('--write-origins', homes, '--read-origins', readable.origin);
    expect(await lane.open(home.url('/who'))).toContain('user=ann');
    expect(await tryChannels(lane, home, forbidden.origin)).toContain('may not reach');
    expect(await tryChannels(lane, home, readable.origin)).toContain('may only read');
    expect(forbidden.connections).toBe(0);
    expect(new Set(readable.log.map((line) => line.split(' ')[0]))).toEqual(new Set(['GET']));
  });

  test('--deny credentials refuses a password, and a limited lane can still download', async () => {
    const home = await site();
    const lane = await laneUnder('--write-origins', home.origin, '--deny', 'credentials');
    await lane.open(home.url('/word'));
    expect(await lineOf(lane.act({ do: 'fill', selector: 'input', text: 'x' }))).toContain('leaves to the person');
    expect(await lane.act({ do: 'download', selector: 'a' })).toMatch(/^download "/m);
  });

  test('--confirm download holds a download', async () => {
    const lane = await laneUnder('--confirm', 'download');
    await lane.open((await site()).url('/word'));
    expect(await lineOf(lane.act({ do: 'click', selector: 'a' }))).toMatch(/^\[CONFIRMATION_PENDING\]/);
  });

  test('--public-only refuses loopback', async () => {
    const lane = await laneUnder('--public-only');
    expect(await lineOf(lane.open((await site()).url('/', 'localhost')))).toContain('public address');
  });

  test.for([
    ['--confirm', 'submit'],
    ['--read-origins', 'https://shop.test'],
  ])("%s %s is refused, since it would have to watch the owner's tabs too", async (flags) => {
    expect(await lineOf(laneUnder(...flags))).toMatch(/^\[REFUSED\] .* other tabs/);
  });
}
