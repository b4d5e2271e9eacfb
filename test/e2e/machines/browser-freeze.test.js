import { setTimeout as sleep } from 'node:timers/promises';
import { PROBED, probe } from '../../support/faults.js';
import { codeOf } from '../../support/pillion.js';
import { isAlive, processesNamed } from '../../support/processes.js';
import { COOKIE_SAFE_MS, startSignedIn } from '../../support/signed-in.js';
import { thorough } from '../../support/thorough.js';

// A part counts as frozen only after many seconds of silence. These tests mostly wait, so they run concurrently.

const XVNC = { PILLION_DISPLAY: 'xvnc' };
const LONG = { timeout: 180_000 };

thorough.concurrent('a frozen Chrome is replaced', LONG, async (context) => {
  const { expect } = context;
  const { go, startEndlessCall, pids } = await startSignedIn(XVNC, context);
  const [{ ended }, { chrome }] = [await startEndlessCall(), await pids()];
  await sleep(COOKIE_SAFE_MS);
  process.kill(-chrome, 'SIGSTOP');
  expect((await ended).code).toBe('BROWSER_LOST');
  expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
  expect(isAlive(chrome)).toBe(false);
});

thorough.concurrent('a frozen display is replaced', LONG, async (context) => {
  const { expect } = context;
  const { lane, go, pids } = await startSignedIn(XVNC, context);
  const { display } = await pids();
  await sleep(COOKIE_SAFE_MS);
  process.kill(display, 'SIGSTOP');
  // Chrome goes on until it next needs an answer from the display, as it does for a new window.
  expect(await codeOf(lane.evaluate(`open('/', '', 'width=300'); new Promise(() => {})`))).toBe('BROWSER_LOST');
  expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
  expect(isAlive(display)).toBe(false);
});

thorough.concurrent('a frozen bridge is replaced, and Chrome with it', LONG, async (context) => {
  const { expect } = context;
  const { pillion, go, startEndlessCall } = await startSignedIn({}, context);
  const [{ ended }, [bridge]] = [await startEndlessCall(), processesNamed(pillion.folder, 'pipe-bridge')];
  context.onTestFinished(() => void (isAlive(bridge.pid) && process.kill(bridge.pid, 'SIGKILL')));
  await sleep(COOKIE_SAFE_MS);
  process.kill(bridge.pid, 'SIGSTOP');
  expect((await ended).code).toBe('BROWSER_LOST');
  expect(await go('/who')).toMatch(/with it t1.*"user=ann"/s);
  await expect.poll(() => isAlive(bridge.pid)).toBe(false);
});

thorough.concurrent('a frozen worker is replaced, and the pages are kept', LONG, async (context) => {
  const { expect } = context;
  const { pillion, lane, startEndlessCall, pids } = await startSignedIn(PROBED, context);
  const { chrome } = await pids();
  await lane.evaluate(`window.kept = 'kept'`);
  const { ended } = await startEndlessCall();
  await probe(pillion, 'hangWorker');
  expect((await ended).code).toBe('BROWSER_LOST');
  expect(await lane.evaluate('kept')).toBe('kept');
  expect(await lane.run('return page.evaluate(() => kept)')).toBe('kept');
  expect((await pids()).chrome).toBe(chrome);
});
