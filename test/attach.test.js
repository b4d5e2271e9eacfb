import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkGuards, startEverydayChrome } from './support/borrowed.js';
import { launchPerson } from './support/chromium.js';
import { lacks, startDesktop } from './support/desktop.js';
import { openViewer } from './support/person.js';
import { failure, makePillion } from './support/pillion.js';
import { isAlive } from './support/processes.js';
import { cookiePages } from './support/shared.js';
import { startSite } from './support/site.js';
import { thorough } from './support/thorough.js';

const pages = {
  ...cookiePages,
  '/mine': `<title>Mine</title><a href="/file" style="position:fixed;inset:50% 0 0"></a><script>
    fetch('/set').then(() => fetch('/ready'));
    document.onvisibilitychange = () => fetch('/covered');
    onpagehide = () => navigator.sendBeacon('/covered');
  </script>`,
  '/private': '<title>Private</title>',
  '/work': '<title>Work</title><a id="tab" href="/next" target="_blank">tab</a> <a id="plain" href="/next">plain</a>',
  '/next': '<title>Next</title>',
  '/file': (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('words'),
};

describe.skipIf(lacks('Xvnc', 'openbox', 'xwininfo', 'xdotool'))("the person's everyday Chrome", () => {
  let desktop, pillion, agent, site, chrome, lane;
  const shown = async () => (await desktop.visible()).map((title) => title?.split(' ')[0]);

  /** Presses a button of Chrome's question until the call ends. The question is no window, so it cannot be waited for. */
  async function answer(button, call) {
    let ended = false;
    Promise.allSettled([call]).then(() => {
      ended = true;
    });
    const [{ x, y, width }] = await desktop.windows();
    const press = () =>
      desktop.hand('mousemove', x + width / 2 + { Cancel: 70, Allow: 160 }[button], y + 306, 'click', 1);
    // Chrome ignores a quick second click.
    await expect.poll(() => ended || press(), { interval: 700 }).toBe(true);
    return call;
  }

  beforeAll(async () => {
    [desktop, site] = await Promise.all([startDesktop(), startSite(pages)]);
    pillion = makePillion({ PILLION_BROWSER: 'attach' });
    agent = await pillion.connect();
  });
  afterAll(async () => {
    await pillion.cli('stop', '--force');
    await chrome?.end();
    await Promise.all([pillion.end(), desktop.end(), site.close()]);
  });

  test('with remote debugging off, the error and the doctor say how to turn it on', async () => {
    lane = await agent.lane();
    expect((await failure(lane.text('observe'))).line).toMatch(/CHROME_NOT_FOUND.*chrome:..inspect.#remote-debugging/);
    expect((await pillion.cli('doctor')).stdout).toMatch(/FAIL +browser .*\n.*chrome:..inspect.#remote-debugging/);
  });

  test('a person who declines is not asked again until the next call', async () => {
    chrome = await startEverydayChrome(pillion.folder, desktop, [site.url('/mine'), site.url('/private')]);
    await site.saw('/ready');
    expect((await pillion.cli('doctor')).stdout).toMatch(/ok +browser +your Chrome allows/);
    expect((await failure(answer('Cancel', lane.text('observe')))).line).toMatch(/REFUSED.*did not allow/);
    await expect.poll(async () => (await agent.json('browserStatus')).browser).toBe('stopped');
  });

  test('one answer admits every agent, with the logins and none of the tabs', async () => {
    expect(await answer('Allow', lane.text('navigate', { url: site.url('/who') }))).toContain('user=ann');
    const other = await (await pillion.connect()).lane();
    expect(await other.text('navigate', { url: site.url('/who') })).toContain('user=ann');
    expect(await agent.inLane('orphan').call('listTabs')).toEqual([]);
    expect(await agent.json('browserStatus')).toMatchObject({ tabs: 2, display: 'desktop' });
    expect(await lane.run('return context.pages().length')).toBe(1);
    const apart = await agent.lane({ isolated: true });
    expect(await apart.text('navigate', { url: site.url('/who') })).toContain('nobody');
    await Promise.all([other, apart].map((each) => each.call('destroyLane')));
    expect(await shown()).toEqual(['Mine']);
  });

  test("popups join the lane, and leave the person's view alone", async () => {
    await lane.text('navigate', { url: site.url('/work') });
    expect(await lane.text('act', { steps: [{ do: 'click', selector: '#tab' }] })).toMatch(/^opened t\d+ .*next/m);
    await lane.text('act', { steps: [{ do: 'click', selector: '#plain', modifiers: ['Control'] }] });
    await expect
      .poll(() => lane.call('listTabs'))
      .toMatchObject([{ title: 'Work' }, { title: 'Next' }, { title: 'Next' }]);
    await expect.poll(shown).toEqual(['Mine']);
    expect(await lane.text('screenshot')).toContain('Work');
  });

  test("downloads reach the lane, and the person's own go where they always did", async () => {
    const report = await lane.text('act', { steps: [{ do: 'download', url: site.url('/file') }] });
    expect(fs.readFileSync(JSON.parse(report.match(/^download (.*)/m)[1]), 'utf8')).toBe('words');
    await desktop.hand('mousemove', 400, 600, 'click', 1);
    await expect.poll(() => fs.readdirSync(path.join(pillion.folder, 'Downloads'))).toEqual(['a (1).txt', 'a.txt']);
    expect(await lane.text('observe')).not.toContain('download');
    expect(site.requests).not.toContain('/covered');
  });

  thorough("guards hold there, and leave the person's view alone", async () => {
    await checkGuards(pillion);
    await expect.poll(shown).toEqual(['Mine']);
    expect(site.requests).not.toContain('/covered');
  });

  test("a handoff brings the lane's tab forward, and stop only disconnects", async () => {
    const { url } = await lane.call('showBrowser');
    await expect.poll(async () => (await shown()).at(-1)).toBe('Work');
    const person = await launchPerson();
    const viewer = await openViewer(person, url);
    await viewer.button('Done').click();
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
    await person.close();
    await expect.poll(shown).toEqual(['Mine']);

    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    expect(isAlive(chrome.pid)).toBe(true);
    await expect.poll(async () => (await desktop.windows()).length).toBe(1);
    await desktop.hand('key', 'ctrl+Tab');
    await expect.poll(shown).toEqual(['Private']);
  });
});
