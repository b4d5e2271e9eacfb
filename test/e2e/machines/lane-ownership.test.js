import { expect, test } from 'vitest';
import { codeOf, failure, lineOf } from '../../support/pillion.js';
import { cookiePages, sharePillion, whoIs } from '../../support/shared.js';
import { askChrome } from '../../support/sockets.js';
import { thorough } from '../../support/thorough.js';

const shared = sharePillion({
  ...cookiePages,
  '/': '<title>Home</title><a id=plain href=/b>b</a>',
  '/b': '<title>B</title>',
});

test("another lane's tab is as unknown as one that never existed", async () => {
  const [mine, theirs] = [await shared.laneAt('/'), await shared.laneAt('/b')];
  const [{ tab }] = await theirs.call('listTabs');
  const foreign = await failure(mine.script('', { tab }));
  expect(foreign.code).toBe('TAB_NOT_FOUND');
  expect(await lineOf(mine.script('', { tab: 't99999' }))).toBe(foreign.line.replace(tab, 't99999'));
  expect(await lineOf(mine.call('showBrowser', { tab }))).toBe(foreign.line);
  expect(await mine.call('closeTabs', { tabs: [tab] })).toEqual({ closed: 0, skipped: 1 });
  expect(await theirs.evaluate('document.title')).toBe('B');
});

thorough(
  "a tab that a frame opens goes to the frame's lane, though another lane keeps asking for that address",
  async () => {
    shared.site.pages['/framed'] = `<iframe src="${shared.site.url('/', 'other.test')}"></iframe>`;
    const [nosy, honest] = [await shared.laneAt('/', { isolated: true }), await shared.laneAt('/framed')];
    await nosy.run(`await page.evaluate(() => {
    plain.href = '${shared.site.url('/b', 'other.test')}';
    setInterval(() => navigator.userActivation.isActive || plain.dispatchEvent(new MouseEvent('click', { ctrlKey: true })), 100);
  })`);
    await honest.run(
      `await Promise.all([context.waitForEvent('page'), page.frameLocator('iframe').locator('#plain').click({ modifiers: ['Control'] })])`,
    );
    expect(await honest.call('listTabs')).toHaveLength(2);
    expect(await shared.agent.json('listTabs', { lane: 'orphan' })).toEqual([]);
  },
);

test('a script cannot see or reach past its lane', async () => {
  const [mine, theirs] = [await shared.laneAt('/set'), await shared.laneAt('/b')];
  const { targetInfos } = await askChrome(shared.pillion.env.PILLION_STATE, 'Target.getTargets');
  const { targetId } = targetInfos.find(({ url }) => url === shared.site.url('/b'));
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
  expect(await whoIs(mine, shared.site)).toBe('user=ann');
  expect(await theirs.evaluate('document.title')).toBe('B');
});

/** Opens a tab as the person would, without Pillion, and gives the `orphan` lane once it lists that tab. */
async function openPersonsTab() {
  await askChrome(shared.pillion.env.PILLION_STATE, 'Target.createTarget', { url: shared.site.url('/b') });
  const orphan = shared.agent.inLane('orphan');
  await expect.poll(() => orphan.call('listTabs')).toMatchObject([{ title: 'B' }]);
  return orphan;
}

test("a person's tab is in no lane, and orphan lists and closes it but opens and shows nothing", async () => {
  const lane = await shared.laneAt('/');
  const orphan = await openPersonsTab();
  expect(await lane.call('listTabs')).toHaveLength(1);
  expect(await codeOf(orphan.script('', { tab: 'new' }))).toBe('TAB_NOT_FOUND');
  expect(await codeOf(orphan.call('showBrowser'))).toBe('BAD_ARGUMENT');
  expect(await orphan.call('destroyLane')).toEqual({ closed: 1 });
  expect(await orphan.call('listTabs')).toEqual([]);
});

thorough("orphan runs a script in a person's tab", async () => {
  await shared.laneAt('/');
  const orphan = await openPersonsTab();
  expect(await orphan.run('return page.title()')).toBe('B');
  await orphan.call('destroyLane');
});
