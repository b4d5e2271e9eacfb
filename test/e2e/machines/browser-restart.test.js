import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { kill, killChrome } from '../../support/faults.js';
import { lineOf } from '../../support/pillion.js';
import { commandOf, isAlive, processesNamed, processesOf } from '../../support/processes.js';
import { COOKIE_SAFE_MS, startSignedIn } from '../../support/signed-in.js';
import { thorough } from '../../support/thorough.js';

// Chrome, or a process that it depends on, is killed.

const XVNC = { PILLION_DISPLAY: 'xvnc' };
const cookiesIn = (report) => JSON.parse(report.split('\n').at(-1)).split('; ').toSorted();

test('a killed Chrome is restarted on the same display with its cookies, and the lane is told once', async () => {
  const { agent, lane, go, startEndlessCall, pids } = await startSignedIn(XVNC);
  await lane.evaluate(`document.cookie = 'called=1; max-age=9999'`);
  const first = await pids();
  await sleep(COOKIE_SAFE_MS);
  const { ended } = await startEndlessCall();
  process.kill(-first.chrome, 'SIGKILL');
  expect((await ended).code).toBe('BROWSER_LOST');

  const report = await go('/who');
  expect(report).toMatch(/^tab t2 .*\nnotice "Chrome went away, and with it t1"\npage/);
  expect(cookiesIn(report)).toEqual(['called=1', 'user=ann']);
  expect(await lane.text('observe')).not.toContain('notice');
  expect(await lineOf(lane.text('observe', { tab: 't1' }))).toMatch(/TAB_NOT_FOUND/);
  expect(await agent.json('browserStatus')).toMatchObject({ tabs: 1 });
  const second = await pids();
  expect(second.display).toBe(first.display);
  expect(commandOf(second.chrome)).toContain('--hide-crash-restore-bubble');
});

thorough(
  "a Chrome that is killed during a handoff withdraws it, and keeps a cookie that the page's code set",
  async () => {
    const { site, agent, go, startEndlessCall, pids } = await startSignedIn(XVNC);
    site.pages['/later'] =
      `<script>fetch('/now').then(() => { document.cookie = 'typed=1'; fetch('/typed') })</script>`;
    const [shown, now] = [await agent.lane(), site.hold('/now')];
    await shown.open(site.url('/later'));
    await shown.call('showBrowser');
    (await now).end();
    await site.saw('/typed');
    await sleep(COOKIE_SAFE_MS);
    const { chrome } = await pids();
    const { ended } = await startEndlessCall();
    process.kill(-chrome, 'SIGKILL');
    await ended;

    expect(cookiesIn(await go('/who'))).toEqual(['typed=1', 'user=ann']);
    expect(await shown.call('showBrowser')).toMatchObject({ outcome: 'withdrawn' });
    expect(await lineOf(shown.text('observe', { tab: 't2' }))).toMatch(/TAB_NOT_FOUND.*with it t2/);
  },
);

thorough('a killed display is restarted, and Chrome with it', async () => {
  const { go, pids } = await startSignedIn(XVNC);
  const first = await pids();
  await sleep(COOKIE_SAFE_MS);
  await kill(first.display);
  await expect.poll(() => isAlive(first.chrome)).toBe(false);
  expect(cookiesIn(await go('/who'))).toEqual(['user=ann']);
  expect((await pids()).display).not.toBe(first.display);
});

thorough('a killed bridge takes Chrome with it, and both are restarted', async () => {
  const { pillion, go, pids } = await startSignedIn();
  const { chrome } = await pids();
  await sleep(COOKIE_SAFE_MS);
  await kill(processesNamed(pillion.folder, 'pipe-bridge')[0].pid);
  await expect.poll(() => isAlive(chrome)).toBe(false);
  expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
  await pillion.stop();
  expect(processesOf(pillion.folder)).toEqual([]);
});

thorough('a Chrome that keeps dying is given up after three restarts, until the next call', async () => {
  const { pillion, agent, go, pids } = await startSignedIn(XVNC);
  const { supervisor } = await pids();
  await sleep(COOKIE_SAFE_MS);
  for (let restart = 1; restart <= 3; restart++) {
    await killChrome(pillion);
    expect(await go('/who'), `restart ${restart}`).toContain('went away');
  }
  await killChrome(pillion);
  await expect.poll(async () => (await agent.json('browserStatus')).browser).toBe('stopped');
  expect(processesOf(pillion.folder).map(({ pid }) => pid)).toEqual([supervisor]);
  expect(cookiesIn(await go('/who'))).toEqual(['user=ann']);
});

thorough('a killed Chrome keeps a login in localStorage', async () => {
  const { pillion, lane, go } = await startSignedIn();
  await lane.evaluate(`localStorage.token = 'kept'`);
  await sleep(COOKIE_SAFE_MS);
  await killChrome(pillion);
  await go('/');
  expect(await lane.evaluate('localStorage.token')).toBe('kept');
});
