import { describe, expect, test } from 'vitest';
import { failure } from './support/pillion.js';
import { commandOf } from './support/processes.js';
import { cookiePages, ownPillion, sharePillion, whoIs } from './support/shared.js';
import { variants } from './support/thorough.js';

const pages = {
  ...cookiePages,
  '/': `<title>Home</title><a id=blank href=/b target=_blank>b</a> <a id=plain href=/b>b</a>
    <button onclick="window.open('/b', '', 'noopener')">open</button>`,
  '/b': '<title>B</title>',
};

describe.each(variants('xvnc', 'headless'))('under %s', (display) => {
  const it = sharePillion(pages, { PILLION_DISPLAY: display });

  test('a lane has a bare id, and opens its first tab on demand', async () => {
    const lane = await it.lane({ label: 'first' });
    expect(lane.id).toMatch(/^[0-9a-f]{16}$/);
    expect(await lane.call('listTabs')).toEqual([]);
    const { tab } = await lane.go(it.site.url());
    expect(tab).toMatch(/^t\d+$/);
    expect(await lane.call('listTabs')).toEqual([{ tab, url: it.site.url(), title: 'Home', current: true }]);
    expect(await it.agent.json('browserStatus')).toMatchObject({
      browser: 'running',
      display,
      lanes: 1,
      tabs: 1,
      wedged: 0,
    });
  });

  test('the current tab is the last one used, and ids are not reused', async () => {
    const lane = await it.lane();
    const first = (await lane.go(it.site.url())).tab;
    const second = (await lane.go(it.site.url('/b'), { tab: 'new' })).tab;
    const third = (await lane.script('', { tab: 'new' })).tab;
    expect(await lane.script('return page.title()', { tab: first })).toMatchObject({ tab: first, returned: 'Home' });
    expect((await lane.script('')).tab).toBe(first);
    expect(await lane.call('closeTabs', { tabs: [first, third, 't99999'] })).toEqual({ closed: 2, skipped: 1 });
    expect((await lane.script('')).tab).toBe(second);
    expect(await lane.call('closeAllTabs')).toEqual({ closed: 1 });
    expect([first, second, third]).not.toContain((await lane.script('')).tab);
  });

  test("popups join their opener's lane, however they were opened", async () => {
    const lane = await it.laneAt('/');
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
    expect(await it.agent.json('listTabs', { lane: 'orphan' })).toEqual([]);
    expect(await lane.call('destroyLane')).toEqual({ closed: 4 });
    expect((await it.agent.json('browserStatus')).tabs).toBe(0);
  });

  test('ordinary lanes share logins, and an isolated one has its own', async () => {
    const [first, second, isolated] = [await it.laneAt('/set'), await it.lane(), await it.lane({ isolated: true })];
    expect(await whoIs(second, it.site)).toBe('user=ann');
    expect(await whoIs(isolated, it.site)).toBe('nobody');
    await isolated.run(`await context.addCookies([{ name: 'user', value: 'bob', url: page.url() }])`);
    expect(await whoIs(isolated, it.site)).toBe('user=bob');
    await isolated.run('await context.clearCookies()');
    expect(await whoIs(isolated, it.site)).toBe('nobody');
    expect(await whoIs(first, it.site)).toBe('user=ann');
  });

  test('a background tab animates, hovers and can be photographed, and nothing is disguised', async () => {
    const lane = await it.laneAt('/');
    const seen = await lane.run(`
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const png = await page.screenshot();
      return { png: png.toString('latin1', 1, 4), ...await page.evaluate(() => ({
        hover: matchMedia('(hover: hover)').matches, still: matchMedia('(prefers-reduced-motion)').matches, webdriver: navigator.webdriver,
        headless: navigator.userAgent.includes('Headless'), width: innerWidth, height: innerHeight })) }`);
    expect(seen).toMatchObject({
      png: 'PNG',
      hover: true,
      still: false,
      webdriver: false,
      headless: display === 'headless',
      width: 1280,
    });
    if (display === 'headless') expect(seen.height).toBe(800);
  });
});

describe('ownership', () => {
  const it = sharePillion(pages);

  test("another lane's tab is as unknown as one that never existed", async () => {
    const [mine, theirs] = [await it.laneAt('/'), await it.laneAt('/b')];
    const [{ tab }] = await theirs.call('listTabs');
    const foreign = await failure(mine.script('', { tab }));
    expect(foreign.code).toBe('TAB_NOT_FOUND');
    expect((await failure(mine.script('', { tab: 't99999' }))).line).toBe(foreign.line.replace(tab, 't99999'));
    expect((await failure(mine.call('showBrowser', { tab }))).line).toBe(foreign.line);
    expect(await mine.call('closeTabs', { tabs: [tab] })).toEqual({ closed: 0, skipped: 1 });
    expect(await theirs.run('return page.title()')).toBe('B');
  });

  test("a lane's request for a tab does not win it another lane's, and a frame's request counts", async () => {
    it.site.pages['/framed'] = `<iframe src="${it.site.url('/', 'other.test')}"></iframe>`;
    const [nosy, honest] = [await it.laneAt('/', { isolated: true }), await it.laneAt('/framed')];
    await nosy.run(`await page.evaluate(() => {
      plain.href = '${it.site.url('/b', 'other.test')}';
      setInterval(() => navigator.userActivation.isActive || plain.dispatchEvent(new MouseEvent('click', { ctrlKey: true })), 100);
    })`);
    await honest.run(
      `await Promise.all([context.waitForEvent('page'), page.frameLocator('iframe').locator('#plain').click({ modifiers: ['Control'] })])`,
    );
    expect(await honest.call('listTabs')).toHaveLength(2);
    expect(await it.agent.json('listTabs', { lane: 'orphan' })).toEqual([]);
  });

  test('a script cannot see or reach past its lane', async () => {
    const [mine, theirs] = [await it.laneAt('/set'), await it.laneAt('/b')];
    const targetId = await theirs.run(
      `return (await (await context.newCDPSession(page)).send('Target.getTargetInfo')).targetInfo.targetId`,
    );
    const seen = await mine.run(`
      const cdp = await context.newCDPSession(page);
      const refused = (promise) => promise.then(() => false, () => true);
      return {
        pages: context.pages().length,
        targets: (await cdp.send('Target.getTargets')).targetInfos.length,
        refused: await Promise.all([
          cdp.send('Target.attachToTarget', { targetId: '${targetId}', flatten: true }),
          cdp.send('Target.closeTarget', { targetId: '${targetId}' }),
          cdp.send('Browser.close'),
          cdp.send('Network.clearBrowserCookies'),
          context.clearCookies(),
          context.browser().newContext(),
        ].map(refused)),
      }`);
    expect(seen).toEqual({ pages: 1, targets: 1, refused: Array(6).fill(true) });
    await mine.run('await context.browser().close()');
    expect(await whoIs(mine, it.site)).toBe('user=ann');
    expect(await theirs.run('return page.title()')).toBe('B');
  });

  test('a lane holds 12 tabs, whoever opens them', async () => {
    const lane = await it.laneAt('/');
    await lane.run('for (let i = 0; i < 11; i++) await context.newPage()');
    const tabs = (await lane.call('listTabs')).map(({ tab }) => tab);
    const refusal = await failure(lane.script('', { tab: 'new' }));
    expect(refusal.code).toBe('TAB_LIMIT');
    expect(refusal.line).toContain(tabs.join(', '));
    expect((await failure(lane.script('await context.newPage()'))).line).toContain('TAB_LIMIT');

    const popup = `await page.evaluate(() => { window.popup = open('/b') });`;
    // Several, since the closing races the popup's own start.
    for (let round = 0; round < 3; round++) {
      const { notices } = await lane.script(`${popup} await page.waitForFunction(() => popup.closed)`);
      expect(notices).toEqual([expect.stringContaining('TAB_LIMIT')]);
    }
    await lane.call('showBrowser');
    await lane.script(popup);
    await expect.poll(() => lane.call('listTabs')).toHaveLength(13);
  });

  test("a person's tab is in no lane, and orphan lists, reads and closes it", async () => {
    const lane = await it.laneAt('/');
    const [, port] = commandOf((await it.pillion.status()).pids.chrome).match(/--remote-debugging-port=(\d+)/);
    await fetch(`http://127.0.0.1:${port}/json/new?${it.site.url('/b')}`, { method: 'PUT' });
    const orphan = it.agent.inLane('orphan');
    await expect.poll(() => orphan.call('listTabs')).toMatchObject([{ title: 'B' }]);
    expect(await lane.call('listTabs')).toHaveLength(1);
    expect(await orphan.run('return page.title()')).toBe('B');
    expect((await failure(orphan.script('', { tab: 'new' }))).code).toBe('TAB_NOT_FOUND');
    expect((await failure(orphan.call('showBrowser'))).code).toBe('BAD_ARGUMENT');
    expect(await orphan.call('destroyLane')).toEqual({ closed: 1 });
    expect(await orphan.call('listTabs')).toEqual([]);
  });

  test('an ended lane says why', async () => {
    const lane = await it.lane();
    expect(await lane.text('setTtl', { minutes: 5 })).toContain('5 minutes');
    await lane.call('destroyLane');
    for (const tool of ['listTabs', 'hideBrowser', 'destroyLane']) {
      expect(await failure(lane.call(tool))).toMatchObject({
        code: 'LANE_NOT_FOUND',
        line: expect.stringContaining('destroyLane ended'),
      });
    }
    expect((await failure(it.agent.inLane('__proto__').call('listTabs'))).code).toBe('LANE_NOT_FOUND');
  });

  test('calls on a lane run in order, and the tools that never queue pass them', async () => {
    const lane = await it.laneAt('/');
    let release;
    it.site.pages['/gate'] = (_, response) => {
      release = () => response.end();
    };
    const first = lane.run(`await fetch('${it.site.url('/gate')}'); return state.order = ['first']`);
    const second = lane.run(`return [...state.order, 'second']`);
    await it.site.saw('/gate');
    expect(await lane.call('listTabs')).toHaveLength(1);
    await lane.text('setTtl', { minutes: 2 });
    expect((await lane.call('showBrowser')).state).toBe('shown');
    expect(await lane.call('hideBrowser')).toEqual({ onScreen: false, claims: 0 });
    release();
    expect([await first, await second]).toEqual([['first'], ['first', 'second']]);
  });

  test('a list of huge addresses still fits a reply', async () => {
    const lane = await it.lane();
    await lane.run(`await page.goto('data:text/html,' + '"'.repeat(50000))`);
    const text = await lane.text('listTabs');
    expect(text.length).toBeLessThanOrEqual(24_000);
    expect(JSON.parse(text)[0].url).toMatch(/more\)$/);
  });
});

test("the browser's limits on lanes and tabs hold, even in a race", async () => {
  const agent = await ownPillion({ PILLION_MAX_LANES: '3', PILLION_MAX_TABS: '2' }).connect();
  const lanes = [await agent.lane(), await agent.lane(), await agent.lane()];
  expect((await failure(agent.lane())).code).toBe('LANE_LIMIT');
  const results = await Promise.allSettled(lanes.map((lane) => lane.script('')));
  expect(results.flatMap(({ reason }) => reason?.message.slice(0, 11) ?? [])).toEqual(['[TAB_LIMIT]']);
  await lanes[0].call('destroyLane');
  expect((await agent.lane()).id).toHaveLength(16);
});
