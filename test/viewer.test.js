import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import axe from 'axe-core';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { browserMachine } from '../src/machines/browser.ts';
import { handoffMachine } from '../src/machines/handoff.ts';
import { laneMachine } from '../src/machines/lane.ts';
import { supervisorMachine } from '../src/machines/supervisor.ts';
import { launchPerson } from './support/chromium.js';
import { PHONE } from './support/handoffs.js';
import { openViewer } from './support/person.js';
import { failure, makePillion } from './support/pillion.js';
import { ownSite } from './support/shared.js';
import { thorough } from './support/thorough.js';

const pillion = makePillion();
let agent;
let person;
beforeAll(async () => {
  [agent, person] = await Promise.all([pillion.connect(), launchPerson()]);
});
afterEach(() => Promise.all(person.contexts().map((context) => context.close())));
afterAll(() => Promise.all([person.close(), pillion.end()]));

async function summon({ label, reason, by = agent } = {}) {
  const lane = await by.lane({ label });
  if (by === agent) onTestFinished(() => lane.call('destroyLane'));
  const { url } = await lane.call('showBrowser', { reason });
  return { lane, url, wait: () => lane.call('showBrowser', { waitSeconds: 40 }) };
}

async function handOver(options) {
  const summons = await summon(options);
  const viewer = await openViewer(person, summons.url);
  await viewer.lit('handoff.awaitingClose');
  return { ...summons, viewer };
}

const statesOf = async ({ id }) => (await pillion.status()).lanes.find(({ lane }) => lane === id).states;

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

test('a reload is no close, and closing the last viewer is', async () => {
  const { lane, url, viewer, wait } = await handOver();
  await viewer.page.reload();
  await viewer.lit('handoff.awaitingClose.connected');

  const second = await openViewer(person, url);
  await second.screen.waitFor();
  await viewer.page.close();
  expect(await statesOf(lane)).toContain('handoff.awaitingClose.connected');
  await second.page.close();
  expect(await wait()).toMatchObject({ state: 'rehidden', outcome: 'closed' });
});

thorough('a viewer that loses its network is waited for, and comes back by itself', async () => {
  const { lane, url, wait } = await summon();
  const network = await startFlakyProxy();
  const viewer = await openViewer(person, url, { proxy: { server: network.url, bypass: '<-loopback>' } });
  await viewer.screen.waitFor();
  await viewer.note.fill('kept');

  network.cut();
  await viewer.sees('Reconnecting');
  await expect.poll(() => statesOf(lane)).toContain('handoff.awaitingClose.offline');
  network.mend();
  await viewer.screen.waitFor();

  // A network can also go without a word, and leave the socket looking open.
  await viewer.page.clock.install();
  await viewer.page.reload();
  await viewer.screen.waitFor();
  network.stall();
  await viewer.page.clock.runFor(21_000);
  await viewer.sees('You are back');
  await viewer.screen.waitFor();
  await viewer.button('Done').click();
  expect(await wait()).toMatchObject({ outcome: 'done', note: 'kept' });

  /** Passes everything to the viewer's port, whatever address is asked for. */
  async function startFlakyProxy() {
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

thorough('the clock runs down in silence, a key winds it up, and the handoff times out with it', async () => {
  const hasty = makePillion({ PILLION_HANDOFF_TIMEOUT: '8' });
  onTestFinished(() => hasty.end());
  const { viewer, wait } = await handOver({ by: await hasty.connect() });
  const left = (pattern) => viewer.page.getByRole('timer').filter({ hasText: pattern }).waitFor();
  await left(/^0:0[1-6] left/);
  await viewer.page.keyboard.press('a');
  await left(/^0:0[78] left/);
  expect(await wait()).toMatchObject({ outcome: 'timeout' });
  await viewer.sees('Time ran out');
});

test('passing the wall ends a handoff that waits for that', async () => {
  const site = await ownSite({
    '/login':
      '<title>Sign in</title><h1>Sign in</h1><form action="/account"><input type="password" style="background: #ffe000">',
    '/account': '<h1>Your account</h1><p>Three statements are ready.',
  });
  const lane = await agent.lane();
  onTestFinished(() => lane.call('destroyLane'));
  expect(await lane.text('navigate', { url: site.url('/login') })).toContain('blocked');
  const viewer = await openViewer(person, (await lane.call('showBrowser', { until: 'unblocked' })).url);
  await viewer.click('#ffe000');
  await viewer.page.keyboard.type('secret\n');
  await viewer.sees('You are through');
  expect(await lane.call('showBrowser')).toMatchObject({ outcome: 'unblocked' });
});

test('axe finds no fault in light or dark, at any size, and the keyboard alone reaches everything', async () => {
  const { lane, url, wait } = await summon({ label: 'Statements', reason: 'Please sign in' });
  await lane.call('evaluate', { expression: 'void (onkeydown = ({ key }) => key === "q" && prompt("Your code?"))' });
  const audit = async ({ page }) => {
    await page.evaluate(axe.source);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    }
  };
  const [viewer, phone] = await Promise.all([openViewer(person, url), openViewer(person, url, PHONE)]);
  const { page } = viewer;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator('#keys:focus').waitFor({ state: 'attached' });
  await audit(viewer);
  await press('q');
  await phone.question.waitFor();
  await audit(phone);
  await press('Escape');
  await phone.question.waitFor({ state: 'hidden' });

  await press('Shift+F8', 'Enter');
  await page.getByRole('complementary').waitFor({ state: 'hidden' });
  await press('Tab');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Back');
  await press('F8', 'k', 'Tab', 'Tab', 'Tab', 'Enter');
  expect(await wait()).toMatchObject({ outcome: 'done', note: 'k' });
  await phone.sees('Handed back');
  await audit(phone);
  await page.reload();
  await audit(viewer);
});

test("the agent's and the page's words stay text, and nothing comes from outside", async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const lane = await agent.lane({ label: markup });
  onTestFinished(() => lane.call('destroyLane'));
  await lane.script(`await page.evaluate((title) => { document.title = title }, ${JSON.stringify(markup)})`);
  await lane.script('return 0', { tab: 'new' });
  const { url } = await lane.call('showBrowser', { reason: `</h1>${markup}` });
  const viewer = await openViewer(person, url);
  await viewer.button(markup).waitFor();
  expect(await viewer.page.locator('#label').textContent()).toBe(markup);
  expect(await viewer.page.getByRole('heading', { level: 1 }).textContent()).toBe(`</h1>${markup}`);
  expect(await viewer.page.locator('img, b').count()).toBe(0);
  const loaded = await viewer.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(loaded.filter((name) => !name.startsWith(url))).toEqual([]);
  expect(viewer.problems).toEqual([]);
});

test('both pages draw every state of every machine once, and light the active ones', async () => {
  const idsIn = ({ states }) => Object.values(states).flatMap((state) => [state.id, ...idsIn(state)]);
  const all = [handoffMachine, laneMachine, browserMachine, supervisorMachine].flatMap(idsIn).sort();
  const { lane, viewer } = await handOver();
  const watcher = await openViewer(person, (await pillion.cli('watch')).stdout);
  const active = [...(await pillion.status()).states, ...(await statesOf(lane))].sort();
  for (const { page } of [viewer, watcher]) {
    const drawn = (selector) => page.$$eval(selector, (shapes) => shapes.map(({ dataset }) => dataset.state).sort());
    expect(await drawn('[data-state]')).toEqual(all);
    await expect.poll(() => drawn('[data-active=true]')).toEqual(active);
  }
});

test('pillion watch claims nothing, follows the active lane, and can stay on another', async () => {
  const quiet = await agent.lane({ label: 'Quiet one' });
  onTestFinished(() => quiet.call('destroyLane'));
  const watcher = await openViewer(person, (await pillion.cli('watch')).stdout);
  await watcher.lit('handoff.hidden');
  await watcher.sees('The agent’s turn');
  expect(await agent.json('browserStatus')).toMatchObject({ onScreen: false, claims: 0 });
  expect(await watcher.page.locator('[role=application], textarea, #done').count()).toBe(0);

  await summon({ label: 'Needs you' });
  await watcher.lit('handoff.shown');
  await watcher.sees('You are called');
  await watcher.button('Quiet one').click();
  await watcher.lit('handoff.hidden');
  await watcher.button('Follow the action').click();
  await watcher.lit('handoff.shown');
  expect(watcher.problems).toEqual([]);
});

test('pillion hide ends the claim, and with --force the handoffs too', async () => {
  const own = await openViewer(person, (await pillion.cli('show')).stdout);
  await own.screen.waitFor();
  const { viewer, wait } = await handOver({ label: 'Holder' });
  expect(await agent.json('browserStatus')).toMatchObject({ claims: 2 });

  expect(await pillion.cli('hide')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Holder') });
  await own.sees('Hidden again');
  expect((await pillion.cli('hide', '--force')).exitCode).toBe(0);
  await viewer.lit('handoff.rehidden');
  expect(await wait()).toMatchObject({ outcome: 'withdrawn' });
});

test('every open page is told when Pillion stops', async () => {
  const brief = makePillion();
  onTestFinished(() => brief.end());
  const { viewer } = await handOver({ by: await brief.connect() });
  const watcher = await openViewer(person, (await brief.cli('watch')).stdout);
  await watcher.lit('supervisor.running');
  await brief.cli('stop', '--force');
  await Promise.all([viewer, watcher].map(({ sees }) => sees('Pillion has stopped')));
  await watcher.lit('supervisor.stopped');
});
