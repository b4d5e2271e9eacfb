import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from '../../../support/chromium.js';
import { lacks, startDesktop } from '../../../support/desktop.js';
import { openViewer } from '../../../support/person.js';
import { failure, makePillion } from '../../../support/pillion.js';
import { cookiePages, ownPillion, whoIs } from '../../../support/shared.js';
import { startSite } from '../../../support/site.js';
import { thorough, tiered } from '../../../support/thorough.js';

const pages = {
  ...cookiePages,
  '/': `<title>Form</title><a href="/next" target="_blank">tab</a><input type="file">
    <button onclick="open('/next', '', 'width=400,height=300')">popup</button>
    <button onclick="document.body.requestFullscreen().finally(() => { window.asked = true })">full</button>`,
  '/asks': '<title>Asks</title><input><script>onbeforeunload = (event) => event.preventDefault()</script>',
  '/next': '<title>Next</title>',
  '/type': '<title>Type</title><textarea style="position:fixed;inset:0"></textarea>',
};

describe.skipIf(lacks('Xvnc', 'openbox', 'xwininfo', 'xdotool'))('the desktop display', () => {
  let desktop, pillion, agent, site;
  const lanes = [];

  beforeAll(async () => {
    [desktop, site] = await Promise.all([startDesktop(), startSite(pages)]);
    pillion = makePillion({ PILLION_DISPLAY: 'desktop', ...desktop.env });
    agent = await pillion.connect();
  });
  afterEach(() => Promise.allSettled(lanes.splice(0).map((lane) => lane.call('destroyLane'))));
  afterAll(async () => {
    await pillion.end();
    await Promise.all([desktop.end(), site.close()]);
  });

  async function laneAt(page, args) {
    const lane = await agent.lane(args);
    lanes.push(lane);
    await lane.go(site.url(page));
    return lane;
  }
  const shows = (...titles) =>
    expect.poll(desktop.visible).toEqual(titles.map((title) => expect.stringContaining(title)));

  tiered([false], [true])('leaves no window up, whatever the page opens (isolated: %s)', async (isolated) => {
    const lane = await laneAt('/', { isolated });
    expect(await desktop.visible()).toEqual([]);
    const before = (await desktop.windows()).length;
    expect(before).toBe(isolated ? 2 : 1);
    await lane.run(`await page.bringToFront(); await page.click('input'); await page.screenshot()`);
    await lane.run(`await page.click('text=full'); await page.waitForFunction(() => window.asked)`);
    await shows();
    for (const name of ['tab', 'popup']) {
      await lane.run(`const [opened] = await Promise.all([page.waitForEvent('popup'), page.click('text=${name}')]);
        await opened.waitForFunction(() => document.title === 'Next')`);
      await shows();
    }
    await expect.poll(async () => (await desktop.windows()).length).toBe(before + 1);
  });

  thorough('a handoff brings the real window forward, lets the person type in it, and minimises it again', async () => {
    const lane = await laneAt('/type');
    const person = await launchPerson();
    onTestFinished(() => person.close());
    const viewer = await openViewer(person, (await lane.call('showBrowser', { reason: 'Sign, please' })).url);
    await shows('Type');
    await viewer.sees('Use the Chrome window');
    await viewer.sees(site.url(''));
    expect(await viewer.page.locator('canvas').count()).toBe(0);

    const { x, y } = (await desktop.windows()).find(({ visible }) => visible);
    await desktop.xdotool('mousemove', x + 300, y + 400, 'click', 1, 'type', 'Ann');
    await viewer.button('Done').click();
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
    await shows();
    await expect.poll(() => lane.run('return page.inputValue("textarea")')).toBe('Ann');
  });

  thorough("no lane raises a window or opens a tab in front during a person's turn", async () => {
    const lane = await laneAt('/type');
    const [sharing, isolated, second] = [
      await laneAt('/'),
      await laneAt('/', { isolated: true }),
      await laneAt('/next'),
    ];
    const leaving = await laneAt('/asks');
    await leaving.act({ do: 'click', selector: 'input' });
    await lane.call('showBrowser');
    await shows('Type');
    const { x, y } = (await desktop.windows()).find(({ visible }) => visible);
    await desktop.xdotool('mousemove', x + 300, y + 400, 'click', 1);

    const clicks = Promise.all([
      sharing.act({ do: 'click', target: 'link "tab"' }),
      isolated.run(`await page.click('text=popup')`),
      laneAt('/next', { isolated: true }),
      leaving.open(site.url('/next')),
    ]);
    const text = 'correct horse battery staple '.repeat(3);
    const typing = desktop.xdotool('type', '--delay', 25, text);
    expect(await second.call('showBrowser')).toMatchObject({ state: 'shown' });
    await second.call('hideBrowser');
    await second.open(site.url('/'));
    await second.act({ do: 'hover', selector: 'a' });
    const blocked = await second.text('evaluate', { expression: `open('/next') === null` });
    expect(blocked + (await second.text('observe'))).toMatch(/"returned":true.*Chrome may have blocked it/s);
    await typing;
    await expect.poll(() => lane.evaluate('document.querySelector("textarea").value')).toBe(text);
    await shows('Type');
    expect(await Promise.all([sharing, isolated].map((each) => each.call('listTabs')))).toMatchObject([[{}], [{}]]);

    await lane.call('hideBrowser');
    await clicks;
    for (const each of [sharing, isolated]) await expect.poll(() => each.call('listTabs')).toHaveLength(2);
    await shows();
  });

  thorough("a second handoff's window comes forward when the first has ended", async () => {
    const [first, second] = [await laneAt('/type'), await laneAt('/next')];
    for (const lane of [first, second]) await lane.call('showBrowser');
    await shows('Type');
    await first.call('hideBrowser');
    await shows('Next');
  });

  test('pillion show brings it forward until pillion hide', async () => {
    await pillion.cli('show');
    await shows('Chrom');
    await pillion.cli('hide');
    await shows();
  });

  thorough('a login with no expiry outlasts a restart', async () => {
    await laneAt('/set');
    await pillion.stop();
    expect(await whoIs(await laneAt('/next'), site)).toBe('user=ann');
    expect(await desktop.visible()).toEqual([]);
  });

  thorough('typing in the window keeps a handoff open', async () => {
    const own = ownPillion({ PILLION_DISPLAY: 'desktop', PILLION_HANDOFF_TIMEOUT: '3', ...desktop.env });
    const lane = await (await own.connect()).lane();
    await lane.go(site.url('/type'));
    await lane.call('showBrowser');
    await shows('Type');
    await desktop.xdotool('key', 'a');
    expect(await lane.call('showBrowser', { waitSeconds: 3 })).toMatchObject({ state: 'shown' });
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'timeout' });
    await shows();
  });
});

test.runIf(process.platform === 'linux')('with no desktop, it says so', async () => {
  // Without this, Pillion would find the desktop of whoever runs the tests.
  const pillion = ownPillion({ PILLION_DISPLAY: 'desktop', WAYLAND_DISPLAY: 'none' });
  expect((await failure((await (await pillion.connect()).lane()).text('observe'))).code).toBe('DISPLAY_NOT_FOUND');
});
