import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { browserMachine } from '../../../../src/machines/browser.ts';
import { handoffMachine } from '../../../../src/machines/handoff.ts';
import { laneMachine } from '../../../../src/machines/lane.ts';
import { supervisorMachine } from '../../../../src/machines/supervisor.ts';
import { axeViolations } from '../../../support/axe.js';
import { PHONE, shareHandoffs, YELLOW } from '../../../support/handoffs.js';
import { failure } from '../../../support/pillion.js';
import { ownPillion } from '../../../support/shared.js';
import { thorough } from '../../../support/thorough.js';

const shared = shareHandoffs({
  '/login': `<title>Sign in</title><h1>Sign in</h1><form action="/account"><input type="password" style="background: ${YELLOW}">`,
  '/account': '<h1>Your account</h1><p>Three statements are ready. <a href="/logout">Sign out</a>',
});

/** Opens a link in a window that is wide enough for the panel. */
const open = (url, options = {}) => shared.open(url, options);

async function startHandoff({ label, reason, by } = {}) {
  const lane = await (by ?? shared).lane({ label });
  const { url } = await lane.call('showBrowser', { reason });
  return { lane, url, wait: () => lane.call('showBrowser', { waitSeconds: 40 }) };
}

async function handOver(options) {
  const handoff = await startHandoff(options);
  const viewer = await open(handoff.url);
  await viewer.lit('handoff.awaitingClose');
  return { ...handoff, viewer };
}

const statesOf = async ({ id }) => (await shared.pillion.status()).lanes.find(({ lane }) => lane === id).states;

test('Cancel fails the next page tool once, with the note', async () => {
  const { lane, viewer } = await handOver();
  expect(await viewer.note.getAttribute('maxlength')).toBe('2000');
  await viewer.note.fill('Not with that account');
  await viewer.button('Cancel').click();
  await viewer.lit('handoff.rehidden');
  await viewer.sees('Cancelled');
  expect(await viewer.button('Done').count()).toBe(0);

  const { code, line } = await failure(lane.text('observe'));
  expect(code).toBe('HANDOFF_CANCELLED');
  expect(line).toContain('Not with that account');
  expect(await lane.text('observe')).toContain('about:blank');
});

thorough('closing the last viewer ends the handoff, and a reload does not', async () => {
  const { lane, url, viewer, wait } = await handOver();
  await viewer.page.reload();
  await viewer.lit('handoff.awaitingClose.connected');

  const second = await open(url);
  await second.screen.waitFor();
  await viewer.page.close();
  expect(await statesOf(lane)).toContain('handoff.awaitingClose.connected');
  await second.page.close();
  expect(await wait()).toMatchObject({ state: 'rehidden', outcome: 'closed' });
});

thorough('a viewer that loses its network is waited for, and comes back by itself', async () => {
  const { lane, url, wait } = await startHandoff();
  const network = await startFlakyProxy(url);
  const viewer = await open(url, { proxy: { server: network.url, bypass: '<-loopback>' } });
  await viewer.screen.waitFor();
  await viewer.note.fill('kept');

  network.cut();
  await viewer.sees('Reconnecting');
  await expect.poll(() => statesOf(lane)).toContain('handoff.awaitingClose.offline');
  network.mend();
  await viewer.screen.waitFor();

  // A network can also vanish without closing anything, which leaves the socket looking open.
  await viewer.page.clock.install();
  await viewer.page.reload();
  await viewer.screen.waitFor();
  network.stall();
  await viewer.page.clock.runFor(21_000);
  await viewer.sees('You are back');
  await viewer.screen.waitFor();
  await viewer.button('Done').click();
  expect(await wait()).toMatchObject({ outcome: 'done', note: 'kept' });
});

test('a withdrawn handoff says so, and its link is then over', async () => {
  const { lane, viewer } = await handOver();
  await lane.call('hideBrowser');
  await viewer.sees('No longer needed');
  await viewer.lit('handoff.rehidden');
  expect(await viewer.page.locator('canvas').count()).toBe(0);
  expect((await viewer.page.reload()).status()).toBe(404);
  await viewer.sees('This is over');
  expect(viewer.problems).toEqual([]);
});

thorough('the countdown restarts at a key, and the handoff times out when it ends', async () => {
  const hasty = ownPillion({ PILLION_HANDOFF_TIMEOUT: '8' });
  const { viewer, wait } = await handOver({ by: await hasty.connect() });
  const left = (pattern) => viewer.page.getByRole('timer').filter({ hasText: pattern }).waitFor();
  await left(/^0:0[1-6] left/);
  await viewer.page.keyboard.press('a');
  await left(/^0:0[78] left/);
  expect(await wait()).toMatchObject({ outcome: 'timeout' });
  await viewer.sees('Time ran out');
});

thorough('passing the wall ends a handoff that waits for that', async () => {
  const lane = await shared.lane();
  expect(await lane.text('navigate', { url: shared.site.url('/login') })).toContain('blocked');
  const viewer = await open((await lane.call('showBrowser', { until: 'unblocked' })).url);
  // The call that the hint asks for does not repeat `until`.
  const waiting = lane.call('showBrowser', { waitSeconds: 50 });
  await viewer.click(YELLOW);
  await viewer.page.keyboard.type('secret\n');
  await viewer.sees('You are through');
  expect(await waiting).toMatchObject({ outcome: 'unblocked' });
});

thorough('axe finds no fault in light or dark, on a desktop or a phone, during a handoff or after it', async () => {
  const { lane, url } = await startHandoff({ label: 'Statements', reason: 'Please sign in' });
  await lane.call('evaluate', { expression: 'void (onkeydown = ({ key }) => key === "q" && prompt("Your code?"))' });
  const audit = async ({ page }) => {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      expect(await axeViolations(page)).toEqual([]);
    }
  };
  const [viewer, phone] = await Promise.all([open(url), open(url, PHONE)]);
  await viewer.page.locator('#keys:focus').waitFor({ state: 'attached' });
  await audit(viewer);
  await viewer.page.keyboard.press('q');
  await phone.question.waitFor();
  await audit(phone);
  await viewer.page.keyboard.press('Escape');
  await phone.question.waitFor({ state: 'hidden' });

  await viewer.finish();
  await phone.sees('Handed back');
  await audit(phone);
  await viewer.page.reload();
  await audit(viewer);
});

test('the keyboard alone reaches the panel, the toolbar, the note and Done', async () => {
  const { viewer, wait } = await handOver();
  const { page } = viewer;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator('#keys:focus').waitFor({ state: 'attached' });
  await press('Shift+F8', 'Enter');
  await page.getByRole('complementary').waitFor({ state: 'hidden' });
  await press('Tab');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Back');
  await press('F8', 'k', 'Tab', 'Tab', 'Tab', 'Enter');
  expect(await wait()).toMatchObject({ outcome: 'done', note: 'k' });
});

test("the agent's and the page's markup is shown as text, and the viewer loads nothing from outside", async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const lane = await shared.lane({ label: markup });
  await lane.open(shared.site.url('/account'));
  await lane.call('evaluate', { expression: `document.title = ${JSON.stringify(markup)}` });
  await lane.text('navigate', { url: shared.site.url('/account'), tab: 'new' });
  const { url } = await lane.call('showBrowser', { reason: `</h1>${markup}` });
  const viewer = await open(url);
  await viewer.button(markup).waitFor();
  expect(await viewer.page.locator('#label').textContent()).toBe(markup);
  expect(await viewer.page.getByRole('heading', { level: 1 }).textContent()).toBe(`</h1>${markup}`);
  expect(await viewer.page.locator('img, b').count()).toBe(0);
  const loaded = await viewer.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(loaded.filter((name) => !name.startsWith(url))).toEqual([]);
  expect(viewer.problems).toEqual([]);
});

thorough('both pages draw every state of every machine once, and highlight the active ones', async () => {
  const idsIn = ({ states }) => Object.values(states).flatMap((state) => [state.id, ...idsIn(state)]);
  const all = [handoffMachine, laneMachine, browserMachine, supervisorMachine].flatMap(idsIn).sort();
  const { lane, viewer } = await handOver();
  const watcher = await open((await shared.pillion.cli('watch')).stdout);
  const active = [...(await shared.pillion.status()).states, ...(await statesOf(lane))].sort();
  for (const { page } of [viewer, watcher]) {
    const drawn = (selector) => page.$$eval(selector, (shapes) => shapes.map(({ dataset }) => dataset.state).sort());
    expect(await drawn('[data-state]')).toEqual(all);
    await expect.poll(() => drawn('[data-active=true]')).toEqual(active);
  }
});

thorough('pillion hide ends the claim, and with --force the handoffs too', async () => {
  const own = await open((await shared.pillion.cli('show')).stdout);
  await own.screen.waitFor();
  const { viewer, wait } = await handOver({ label: 'Holder' });
  expect(await shared.agent.json('browserStatus')).toMatchObject({ claims: 2 });

  expect(await shared.pillion.cli('hide')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Holder') });
  await own.sees('Hidden again');
  expect((await shared.pillion.cli('hide', '--force')).exitCode).toBe(0);
  await viewer.lit('handoff.rehidden');
  expect(await wait()).toMatchObject({ outcome: 'withdrawn' });
});

thorough('every open page is told when Pillion stops', async () => {
  const brief = ownPillion();
  const { viewer } = await handOver({ by: await brief.connect() });
  const watcher = await open((await brief.cli('watch')).stdout);
  await watcher.lit('supervisor.running');
  await brief.cli('stop', '--force');
  await Promise.all([viewer, watcher].map(({ sees }) => sees('Pillion has stopped')));
  await watcher.lit('supervisor.stopped');
});

/** A proxy that passes every request to the viewer's port, and that a test can cut, stall and mend. */
async function startFlakyProxy(url) {
  const sockets = new Set();
  let up = true;
  const proxy = createServer(async (client) => {
    if (!up) return client.destroy();
    const server = connect(new URL(url).port, '127.0.0.1');
    for (const socket of [client, server]) sockets.add(socket.on('error', () => socket.destroy()));
    client.on('data', (bytes) => {
      const text = bytes.toString('latin1');
      if (text.startsWith('CONNECT ')) client.write('HTTP/1.1 200 OK\r\n\r\n');
      else server.write(text.replace(/^(GET|HEAD) http:\/\/[^/]+/, '$1 '), 'latin1');
    });
    server.pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    up = false;
    for (const socket of sockets) socket.destroy();
  };
  const stall = () => {
    for (const socket of sockets) socket.unpipe().pause();
  };
  onTestFinished(() => void proxy.close(cut()));
  return { url: `http://127.0.0.1:${proxy.address().port}`, cut, stall, mend: () => (up = true) };
}
