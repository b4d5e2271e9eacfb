import { expect, test } from 'vitest';
import { tabOf } from '../../support/pillion.js';
import { cookiePages, sharePillion, whoIs } from '../../support/shared.js';
import { describeOnDisplays, thorough } from '../../support/thorough.js';

const pages = {
  ...cookiePages,
  '/': `<title>Home</title><a id=blank href=/b target=_blank>b</a> <a id=plain href=/b>b</a>
    <button onclick="window.open('/b', '', 'noopener')">open</button>`,
  '/b': '<title>B</title>',
};

describeOnDisplays(['xvnc', 'headless'], (display) => {
  const shared = sharePillion(pages, { PILLION_DISPLAY: display });

  test('a lane has a bare id, and opens its first tab on demand', async () => {
    const lane = await shared.lane({ label: 'first' });
    expect(lane.id).toMatch(/^[0-9a-f]{16}$/);
    expect(await lane.call('listTabs')).toEqual([]);
    const tab = tabOf(await lane.open(shared.site.url()));
    expect(tab).toMatch(/^t\d+$/);
    expect(await lane.call('listTabs')).toEqual([{ tab, url: shared.site.url(), title: 'Home', current: true }]);
    const status = await shared.agent.json('browserStatus');
    expect(status).toMatchObject({ browser: 'running', display, lanes: 1, tabs: 1, wedged: 0 });
  });

  test('the current tab is the last one used, and ids are not reused', async () => {
    const lane = await shared.lane();
    const use = async (tab) => tabOf(await lane.text('observe', { tab }));
    const [first, second, third] = [await use(), await use('new'), await use('new')];
    expect(await use(first)).toBe(first);
    expect(await use()).toBe(first);
    expect(await lane.call('closeTabs', { tabs: [first, third, 't99999'] })).toEqual({ closed: 2, skipped: 1 });
    expect(await use()).toBe(second);
    expect(await lane.call('closeAllTabs')).toEqual({ closed: 1 });
    expect([first, second, third]).not.toContain(await use());
  });

  thorough('a script runs in the tab that it names, which becomes the current one', async () => {
    const lane = await shared.lane();
    const { tab } = await lane.go(shared.site.url());
    expect((await lane.go(shared.site.url('/b'), { tab: 'new' })).tab).not.toBe(tab);
    expect(await lane.script('return page.title()', { tab })).toMatchObject({ tab, returned: 'Home' });
    expect((await lane.script('')).tab).toBe(tab);
  });

  test("popups join their opener's lane, however they were opened", async () => {
    const lane = await shared.laneAt('/');
    const titles = await lane.run(`
      const titles = [];
      for (const click of [() => page.click('#blank'), () => page.click('button'), () => page.click('#plain', { modifiers: ['Control'] })]) {
        const [popup] = await Promise.all([context.waitForEvent('page'), click()]);
        await popup.waitForURL('**/b');
        titles.push(await popup.title());
      }
      return titles`);
    expect(titles).toEqual(['B', 'B', 'B']);
    expect((await lane.call('listTabs')).map(({ current }) => current)).toEqual([true, false, false, false]);
    expect(await shared.agent.json('listTabs', { lane: 'orphan' })).toEqual([]);
    expect(await lane.call('destroyLane')).toEqual({ closed: 4 });
    expect((await shared.agent.json('browserStatus')).tabs).toBe(0);
  });

  test('ordinary lanes share logins, and an isolated one does not have them', async () => {
    await shared.laneAt('/set');
    expect(await whoIs(await shared.lane(), shared.site)).toBe('user=ann');
    expect(await whoIs(await shared.lane({ isolated: true }), shared.site)).toBe('nobody');
  });

  thorough("a script in an isolated lane sets and clears only that lane's cookies", async () => {
    const [ordinary, isolated] = [await shared.laneAt('/set'), await shared.laneAt('/who', { isolated: true })];
    await isolated.run(`await context.addCookies([{ name: 'user', value: 'bob', url: page.url() }])`);
    expect(await whoIs(isolated, shared.site)).toBe('user=bob');
    await isolated.run('await context.clearCookies()');
    expect(await whoIs(isolated, shared.site)).toBe('nobody');
    expect(await whoIs(ordinary, shared.site)).toBe('user=ann');
  });

  thorough('a script can wait for a frame in a background tab, and take its screenshot', async () => {
    const lane = await shared.laneAt('/');
    const signature = await lane.run(`
      await page.evaluate(() => new Promise(requestAnimationFrame));
      return (await page.screenshot()).toString('latin1', 1, 4)`);
    expect(signature).toBe('PNG');
  });

  test('a page sees a mouse, animations and the real user agent, and no sign of automation', async () => {
    const lane = await shared.laneAt('/');
    const seen = await lane.evaluate(`({
      hover: matchMedia('(hover: hover)').matches, still: matchMedia('(prefers-reduced-motion)').matches, webdriver: navigator.webdriver,
      headless: navigator.userAgent.includes('Headless'), width: innerWidth, height: innerHeight })`);
    const headless = display === 'headless';
    expect(seen).toMatchObject({ hover: true, still: false, webdriver: false, headless, width: 1280 });
    if (headless) expect(seen.height).toBe(800);
  });

  test('a list of huge addresses still fits a reply', async () => {
    const lane = await shared.laneAt('/');
    await lane.evaluate(`location.hash = '"'.repeat(50000), 0`);
    const text = await lane.text('listTabs');
    expect(text.length).toBeLessThanOrEqual(24_000);
    expect(JSON.parse(text)[0].url).toMatch(/more\)$/);
  });
});
