import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { kill, PROBED, probe, readState } from './support/faults.js';
import { failure } from './support/pillion.js';
import { commandOf, isAlive, listensOnTcp, processesOf } from './support/processes.js';
import { cookiePages, ownPillion, ownSite } from './support/shared.js';
import { thorough } from './support/thorough.js';

// Chrome, or what it stands on, is killed or freezes.

/** The age at which a cookie is promised to be on the disk. */
const SAFE_MS = 2000;

const pages = () => ({
  ...cookiePages,
  '/': '<title>Home</title>',
  '/later': `<script>fetch('/now').then(() => { document.cookie = 'typed=1'; fetch('/typed') })</script>`,
});
const value = async (lane, expression) => (await lane.call('evaluate', { expression })).returned;
const cookiesIn = (report) => JSON.parse(report.split('\n').at(-1)).split('; ').toSorted();

async function start(settings) {
  const [pillion, site] = [ownPillion(settings), await ownSite(pages())];
  const agent = await pillion.connect();
  const lane = await agent.lane();
  const go = (page, on = lane) => on.open(site.url(page));
  /** A call that is under way and will not end by itself. `ended` gives its failure. */
  async function hang() {
    const held = site.hold('/held');
    const ended = failure(value(lane, `fetch('/held')`));
    await held;
    return { ended };
  }
  await go('/set');
  return { pillion, site, agent, lane, go, hang, pids: async () => (await pillion.status()).pids };
}

test('a killed Chrome or display is restarted with its cookies, until it has died too often', async () => {
  const { pillion, site, agent, lane, go, hang, pids } = await start({ PILLION_DISPLAY: 'xvnc' });
  const first = await pids();
  const other = await agent.lane();
  await value(lane, `document.cookie = 'called=1; max-age=9999'`);
  const now = site.hold('/now');
  await go('/later', other);
  await other.call('showBrowser');
  (await now).end();
  await site.saw('/typed');
  await sleep(SAFE_MS);

  const { ended } = await hang();
  process.kill(-first.chrome, 'SIGKILL');
  expect((await ended).code).toBe('BROWSER_LOST');
  const report = await go('/who');
  expect(report).toMatch(/^tab t3 .*\nnotice "Chrome went away, and with it t1"\npage/);
  expect(cookiesIn(report)).toEqual(['called=1', 'typed=1', 'user=ann']);
  expect(await lane.text('observe')).not.toContain('notice');
  expect(await other.call('showBrowser')).toMatchObject({ outcome: 'withdrawn' });
  expect((await failure(other.text('observe', { tab: 't2' }))).line).toMatch(/TAB_NOT_FOUND.*with it t2/);
  const second = await pids();
  expect(second.display).toBe(first.display);
  expect(await agent.json('browserStatus')).toMatchObject({ tabs: 1 });
  expect(commandOf(second.chrome)).toContain('--hide-crash-restore-bubble');

  await kill(second.display);
  await expect.poll(() => isAlive(second.chrome)).toBe(false);
  expect(cookiesIn(await go('/who'))).toHaveLength(3);
  expect((await pids()).display).not.toBe(second.display);

  await kill((await pids()).chrome);
  await expect.poll(() => go('/who')).toContain('went away');
  await kill((await pids()).chrome);
  await expect.poll(async () => (await agent.json('browserStatus')).browser).toBe('stopped');
  expect(processesOf(pillion.folder).map(({ pid }) => pid)).toEqual([first.supervisor]);
  expect(cookiesIn(await go('/who'))).toHaveLength(3);
});

thorough('a frozen Chrome, display or worker is replaced, and with a pipe no port is ever open', async () => {
  // Each waits many seconds on a silent part, so they go side by side.
  async function frozenChrome() {
    const { go, hang, pids } = await start({ PILLION_DISPLAY: 'xvnc' });
    const [{ ended }, { chrome }] = [await hang(), await pids()];
    await sleep(SAFE_MS);
    process.kill(-chrome, 'SIGSTOP');
    expect((await ended).code).toBe('BROWSER_LOST');
    expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
    expect(isAlive(chrome)).toBe(false);
  }

  async function frozenDisplay() {
    const { lane, go, pids } = await start({ PILLION_DISPLAY: 'xvnc' });
    const { display } = await pids();
    await sleep(SAFE_MS);
    process.kill(display, 'SIGSTOP');
    // Chrome goes on until it next has to hear from the display, as it must for a new window.
    expect(
      (await failure(lane.text('evaluate', { expression: `open('/', '', 'width=300'); new Promise(() => {})` }))).code,
    ).toBe('BROWSER_LOST');
    expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
    expect(isAlive(display)).toBe(false);
  }

  async function frozenWorkerOnPipe() {
    const { pillion, lane, go, hang, pids } = await start(PROBED);
    const first = await pids();
    expect(commandOf(first.chrome)).toContain('--remote-debugging-pipe');
    expect(processesOf(pillion.folder).filter(({ pid }) => listensOnTcp(pid))).toEqual([]);
    await lane.run(`await page.evaluate(() => { window.kept = 'kept' })`);

    const { ended } = await hang();
    await probe(pillion, 'hangWorker');
    expect((await ended).code).toBe('BROWSER_LOST');
    expect(await value(lane, 'kept')).toBe('kept');
    await kill(first.supervisor);
    expect(await lane.run('return page.evaluate(() => kept)')).toBe('kept');
    expect(readState(pillion, 'processes.json').chrome.pid).toBe(first.chrome);

    await kill(processesOf(pillion.folder).find(({ command }) => command.includes('pipe-bridge')).pid);
    await expect.poll(() => isAlive(first.chrome)).toBe(false);
    expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
    await pillion.cli('stop', '--force');
    expect(processesOf(pillion.folder)).toEqual([]);
  }

  await Promise.all([frozenChrome(), frozenDisplay(), frozenWorkerOnPipe()]);
});

test.each([
  ['closeAllTabs', (lane) => lane.call('closeAllTabs')],
  ['a script', (lane) => lane.run('await page.close()')],
])(
  'the tab that Chrome started with, closed at once by %s, takes neither Chrome nor its cookies along',
  async (_, close) => {
    const [pillion, site] = [ownPillion({ PILLION_SCREEN: '900x700' }), await ownSite(pages())];
    const lane = await (await pillion.connect()).lane();
    await lane.open(site.url('/set'));
    await close(lane);
    const { chrome } = (await pillion.status()).pids;
    expect(await lane.open(site.url('/who'))).toMatch(/^tab .*\npage\n"user=ann"$/);
    expect(await value(lane, '[innerWidth, innerHeight]')).toEqual([900, 700]);
    expect(await lane.call('listTabs')).toHaveLength(1);
    expect((await pillion.status()).pids.chrome).toBe(chrome);
  },
);
