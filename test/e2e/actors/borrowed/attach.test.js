import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startEverydayChrome, testGuardsInBorrowedBrowser } from '../../../support/borrowed.js';
import { launchPerson } from '../../../support/chromium.js';
import { lacks, startDesktop } from '../../../support/desktop.js';
import { openViewer } from '../../../support/person.js';
import { lineOf, makePillion } from '../../../support/pillion.js';
import { isAlive } from '../../../support/processes.js';
import { cookiePages, ownPillion } from '../../../support/shared.js';
import { startSite } from '../../../support/site.js';
import { THOROUGH, thorough } from '../../../support/thorough.js';

// PILLION_BROWSER=attach uses the person's everyday Chrome, here on an X display that stands for their desktop.

const pages = {
  ...cookiePages,
  '/mine': `<title>Mine</title><a href="/file" style="position:fixed;inset:50% 0 0"></a><script>
    fetch('/set').then(() => fetch('/ready'));
    document.onvisibilitychange = () => fetch('/covered');
    onpagehide = () => navigator.sendBeacon('/covered');
  </script>`,
  '/private': '<title>Private</title>',
  '/work': '<title>Work</title><a id="tab" href="/next" target="_blank">tab</a> <a id="plain" href="/next">plain</a>',
  '/type': '<title>Type</title><textarea></textarea><script>document.querySelector("textarea").focus()</script>',
  '/next': '<title>Next</title>',
  '/file': (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('words'),
};

test('with remote debugging off, the error and the doctor say how to turn it on', async () => {
  const pillion = ownPillion({ PILLION_BROWSER: 'attach' });
  const lane = await (await pillion.connect()).lane();
  expect(await lineOf(lane.text('observe'))).toMatch(/CHROME_NOT_FOUND.*chrome:..inspect.#remote-debugging/);
  expect((await pillion.cli('doctor')).stdout).toMatch(/FAIL +browser .*\n.*chrome:..inspect.#remote-debugging/);
});

thorough(
  "PILLION_ATTACH_PROFILE may be relative to the client's folder, and only a 403 counts as the person's no",
  async () => {
    const pillion = ownPillion({ PILLION_BROWSER: 'attach', PILLION_ATTACH_PROFILE: 'my data' });
    let status = 403;
    const chrome = createServer((_, response) => response.writeHead(status).end()).listen(0, '127.0.0.1');
    onTestFinished(() => void chrome.close());
    await once(chrome, 'listening');
    const data = path.join(pillion.folder, 'my data');
    fs.mkdirSync(data);
    fs.writeFileSync(path.join(data, 'DevToolsActivePort'), `${chrome.address().port}\n/devtools/browser/403`);
    const lane = await (await pillion.connect()).lane();
    expect(await lineOf(lane.text('observe'))).toMatch(/REFUSED.*did not allow/);
    status = 404;
    expect(await lineOf(lane.text('observe'))).toMatch(/BROWSER_FAILED.*404/);
  },
);

const describeOnDesktop = describe.runIf(THOROUGH && !lacks('Xvnc', 'openbox', 'xwininfo', 'xdotool'));

/** Starts the person's Chrome with the tabs "Mine" and "Private", and a Pillion that has not yet connected to it. */
async function startPersonsChrome() {
  const [desktop, site] = await Promise.all([startDesktop(), startSite(pages)]);
  const pillion = makePillion({ PILLION_BROWSER: 'attach' });
  const chrome = await startEverydayChrome(pillion.env.HOME, desktop, [site.url('/mine'), site.url('/private')]);
  await site.saw('/ready');
  const agent = await pillion.connect();

  /** Answers Chrome's "Allow remote debugging?" during a call. The prompt is no window, so nothing tells when it is up. */
  async function answer(button, call) {
    let ended = false;
    Promise.allSettled([call]).then(() => {
      ended = true;
    });
    const [{ x, y, width }] = await desktop.windows();
    const press = () =>
      desktop.xdotool('mousemove', x + width / 2 + { Cancel: 70, Allow: 160 }[button], y + 306, 'click', 1);
    // The button is pressed until the call ends, slowly, because Chrome ignores a quick second click.
    await vi.waitUntil(() => ended || press().then(() => false), { interval: 700, timeout: 30_000 });
    return call;
  }

  return {
    desktop,
    site,
    pillion,
    chrome,
    agent,
    answer,
    /** The first word of each visible window's title, from back to front. */
    shown: async () => (await desktop.visible()).map((title) => title?.split(' ')[0]),
    async end() {
      await pillion.stop();
      await chrome.end();
      await Promise.all([pillion.end(), desktop.end(), site.close()]);
    },
  };
}

describeOnDesktop("the person's Chrome", () => {
  async function start() {
    const everyday = await startPersonsChrome();
    onTestFinished(everyday.end);
    return { ...everyday, lane: await everyday.agent.lane() };
  }

  test('asks the person, and after a no asks again only at the next call', async () => {
    const { pillion, site, agent, lane, answer } = await start();
    expect((await pillion.cli('doctor')).stdout).toMatch(/ok +browser +your Chrome allows/);
    expect(await lineOf(answer('Cancel', lane.text('observe')))).toMatch(/REFUSED.*did not allow/);
    await expect.poll(async () => (await agent.json('browserStatus')).browser).toBe('stopped');
    expect(await answer('Allow', lane.open(site.url('/who')))).toContain('user=ann');
  });

  test('outlasts Pillion, with only its own window and tabs', async () => {
    const { pillion, site, desktop, chrome, lane, answer, shown } = await start();
    await answer('Allow', lane.open(site.url('/work')));
    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    expect(isAlive(chrome.pid)).toBe(true);
    await expect.poll(async () => (await desktop.windows()).length).toBe(1);
    await desktop.xdotool('key', 'ctrl+Tab');
    await expect.poll(shown).toEqual(['Private']);
  });
});

describeOnDesktop('once the person has allowed it', () => {
  let everyday;
  beforeAll(async () => {
    everyday = await startPersonsChrome();
    const lane = await everyday.agent.lane();
    await everyday.answer('Allow', lane.text('observe'));
    await lane.call('destroyLane');
  });
  afterAll(() => everyday.end());

  async function laneAt(page, args, agent = everyday.agent) {
    const lane = await agent.lane(args);
    onTestFinished(() => lane.call('destroyLane'));
    return { ...lane, report: await lane.open(everyday.site.url(page)) };
  }

  describe("and without disturbing the person's view,", () => {
    beforeEach(() => {
      everyday.site.requests.length = 0;
    });
    afterEach(async () => {
      await vi.waitFor(async () => expect(await everyday.shown()).toEqual(['Mine']), 30_000);
      // The person's page requests this if it is hidden, even for a moment.
      expect(everyday.site.requests).not.toContain('/covered');
    });

    test('every agent has the logins, and none of the tabs', async () => {
      const [lane, other] = [await laneAt('/who'), await laneAt('/who', {}, await everyday.pillion.connect())];
      for (const { report } of [lane, other]) expect(report).toContain('user=ann');
      expect(await everyday.agent.inLane('orphan').call('listTabs')).toEqual([]);
      expect(await everyday.agent.json('browserStatus')).toMatchObject({ tabs: 2, display: 'desktop' });
      expect(await lane.run('return context.pages().length')).toBe(1);
    });

    test('an isolated lane has no logins', async () => {
      expect((await laneAt('/who', { isolated: true })).report).toContain('nobody');
    });

    test('popups join the lane', async () => {
      const lane = await laneAt('/work');
      expect(await lane.act({ do: 'click', selector: '#tab' })).toMatch(/^opened t\d+ .*next/m);
      await lane.act({ do: 'click', selector: '#plain', modifiers: ['Control'] });
      const tabs = [{ title: 'Work' }, { title: 'Next' }, { title: 'Next' }];
      await expect.poll(() => lane.call('listTabs')).toMatchObject(tabs);
      await expect.poll(everyday.shown).toEqual(['Mine']);
      expect(await lane.text('screenshot')).toContain('Work');
    });

    test("downloads reach the lane, and the person's own go where they always did", async () => {
      const lane = await laneAt('/work');
      const downloads = path.join(everyday.pillion.env.HOME, 'Downloads');
      const report = await lane.act({ do: 'download', url: everyday.site.url('/file') });
      expect(fs.readFileSync(JSON.parse(report.match(/^download (.*)/m)[1]), 'utf8')).toBe('words');
      await everyday.desktop.xdotool('mousemove', 400, 600, 'click', 1);
      await expect.poll(() => fs.readdirSync(downloads)).toEqual(['a (1).txt', 'a.txt']);
      expect(await lane.text('observe')).not.toContain('download');
    });

    testGuardsInBorrowedBrowser(() => everyday.pillion);
  });

  test("a handoff brings the lane's tab forward, until the person is done", async () => {
    const lane = await laneAt('/work');
    const { url } = await lane.call('showBrowser');
    await expect.poll(async () => (await everyday.shown()).at(-1)).toBe('Work');
    const person = await launchPerson();
    onTestFinished(() => person.close());
    await (await openViewer(person, url)).button('Done').click();
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
    await expect.poll(everyday.shown).toEqual(['Mine']);
  });

  test("another lane's click waits for the end of a handoff, and so opens nothing over it", async () => {
    const [lane, other] = [await laneAt('/type'), await laneAt('/work')];
    await lane.call('showBrowser');
    await expect.poll(async () => (await everyday.shown()).at(-1)).toBe('Type');
    const click = other.act({ do: 'click', selector: '#tab' });
    const text = 'correct horse battery staple '.repeat(2);
    await everyday.desktop.xdotool('type', '--delay', 25, text);
    await expect.poll(() => lane.evaluate('document.querySelector("textarea").value')).toBe(text);
    expect(await other.call('listTabs')).toHaveLength(1);
    await lane.call('hideBrowser');
    await click;
    await expect.poll(() => other.call('listTabs')).toHaveLength(2);
    await expect.poll(everyday.shown).toEqual(['Mine']);
  });
});
