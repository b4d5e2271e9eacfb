import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeLauncher } from '../../support/chromium.js';
import { startDesktop } from '../../support/desktop.js';
import { entry, failure, makePillion } from '../../support/pillion.js';
import { processesOf } from '../../support/processes.js';
import { thorough } from '../../support/thorough.js';

// The `local` presenter, on an X display that stands for the person's desktop.

const pillion = makePillion({ PILLION_PRESENTER: '' });
let desktop;
let agent;

beforeAll(async () => {
  desktop = await startDesktop();
  Object.assign(pillion.env, desktop.env);
  pillion.env.PILLION_VIEWER = writeLauncher(pillion.folder, ['--remote-debugging-port=0']);
  agent = await pillion.connect();
});
afterAll(async () => {
  await pillion.end();
  await desktop.end();
});

/** The page in the window that has opened, reached through the debugging port that its launcher adds. */
async function openedWindow() {
  const run = path.join(pillion.env.PILLION_STATE, 'run');
  const port = () =>
    fs
      .readdirSync(run)
      .map((name) => path.join(run, name, 'DevToolsActivePort'))
      .filter(fs.existsSync)
      .map((file) => fs.readFileSync(file, 'utf8').split('\n')[0])[0];
  await expect.poll(port).toBeTruthy();
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`);
  const closed = once(browser, 'disconnected').then(() => expect.poll(port).toBeUndefined());
  await expect.poll(() => browser.contexts()[0].pages().length).toBe(1);
  const [page] = browser.contexts()[0].pages();
  await page.getByRole('application', { name: 'Browser' }).waitFor();
  return { page, closed };
}

/** The window may close before Playwright hears that the click was made. */
const pressDone = (page) =>
  page
    .getByRole('button', { name: 'Done' })
    .evaluate((done) => done.click())
    .catch((error) => expect(error.message).toContain('has been closed'));

test('a handoff opens a window and gives no link, and Done closes the window', async () => {
  const lane = await agent.lane();
  expect((await agent.json('browserStatus')).presenter).toBe('local');
  expect(await lane.call('showBrowser', { reason: 'Over to you' })).not.toHaveProperty('url');
  const { page, closed } = await openedWindow();
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe('Over to you');
  await pressDone(page);
  expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
  await closed;
});

thorough('a window that is killed is reported to the waiting call, and the next call opens another', async () => {
  const lane = await agent.lane();
  await lane.call('showBrowser');
  const first = await openedWindow();
  expect(await first.page.evaluate(() => matchMedia('(display-mode: standalone)').matches)).toBe(true);
  const waiting = failure(lane.call('showBrowser', { waitSeconds: 60 }));
  await lane.call('showBrowser');
  const { pid } = processesOf(pillion.folder).find(({ command }) => /--app=/.test(command) && !/--type=/.test(command));
  process.kill(-pid, 'SIGKILL');
  expect(await waiting).toMatchObject({ code: 'VIEWER_FAILED', line: expect.stringContaining('SIGKILL') });
  await first.closed;
  await lane.call('showBrowser');
  const second = await openedWindow();
  await pressDone(second.page);
  expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
  await second.closed;
});

thorough("a second handoff's window does not open over one in which the person is typing", async () => {
  const [lane, other] = [await agent.lane(), await agent.lane()];
  await lane.call('showBrowser');
  const first = await openedWindow();
  await first.page.getByRole('textbox', { name: 'Note' }).pressSequentially('a note');
  expect(await other.call('showBrowser', { reason: 'Next, please' })).toMatchObject({ state: 'shown' });
  expect(
    processesOf(pillion.folder).filter(({ command }) => /--app=/.test(command) && !/--type=/.test(command)),
  ).toHaveLength(1);
  await pressDone(first.page);
  await expect.poll(async () => (await other.call('showBrowser')).state).toBe('awaitingClose');
  await other.call('hideBrowser');
  await expect.poll(() => fs.readdirSync(path.join(pillion.env.PILLION_STATE, 'run')).join()).not.toContain('viewer-');
});

thorough('closing the window ends the handoff', async () => {
  const lane = await agent.lane();
  // Asking for the status from another display, as over ssh, must not move the window to that display.
  await execa(process.execPath, [entry, 'status'], { env: { ...pillion.env, DISPLAY: ':9999' }, extendEnv: false });
  await lane.call('showBrowser');
  const { page, closed } = await openedWindow();
  await page.close();
  expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'closed' });
  await closed;
});

thorough('pillion show opens a window, and pillion hide closes it', async () => {
  const { stdout } = await pillion.cli('show');
  const { page, closed } = await openedWindow();
  expect(page.url()).toBe(stdout);
  expect((await pillion.cli('hide')).exitCode).toBe(0);
  await closed;
});
