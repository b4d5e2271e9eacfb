import { beforeAll, describe, expect, test } from 'vitest';
import { codeOf, failure, lineOf } from '../../support/pillion.js';
import { sharePillion } from '../../support/shared.js';
import { describeThorough } from '../../support/thorough.js';

describeThorough('a lane with 12 tabs', () => {
  const shared = sharePillion({ '/': '<title>Home</title>', '/b': '<title>B</title>' });
  const OPEN_POPUP = `await page.evaluate(() => { window.popup = open('/b') });`;
  let lane;
  beforeAll(async () => {
    lane = await shared.agent.lane();
    await lane.open(shared.site.url());
    await lane.run('for (let i = 0; i < 11; i++) await context.newPage()');
  });

  test('is refused another by a call, and told which it has', async () => {
    const tabs = (await lane.call('listTabs')).map(({ tab }) => tab);
    const refusal = await failure(lane.script('', { tab: 'new' }));
    expect(refusal.code).toBe('TAB_LIMIT');
    expect(refusal.line).toContain(tabs.join(', '));
  });

  test('is refused another by a script', async () => {
    expect(await lineOf(lane.script('await context.newPage()'))).toContain('TAB_LIMIT');
  });

  // Closing the popup races with the popup's own start, so every one of several rounds must pass.
  test('has its popups closed', { repeats: 2 }, async () => {
    const { notices } = await lane.script(`${OPEN_POPUP} await page.waitForFunction(() => popup.closed)`);
    expect(notices).toEqual([expect.stringContaining('TAB_LIMIT')]);
  });

  test('keeps a popup during a handoff, which a login may need', async () => {
    await lane.call('showBrowser');
    await lane.script(OPEN_POPUP);
    await expect.poll(() => lane.call('listTabs')).toHaveLength(13);
    await lane.call('hideBrowser');
    await lane.call('closeTabs', { tabs: [(await lane.call('listTabs')).at(-1).tab] });
  });
});

describe("the browser's limits", () => {
  const shared = sharePillion({}, { PILLION_MAX_LANES: '3', PILLION_MAX_TABS: '2' });
  const threeLanes = async () => [await shared.lane(), await shared.lane(), await shared.lane()];

  test('refuse a lane too many, until one has ended', async () => {
    const [first] = await threeLanes();
    expect(await codeOf(shared.lane())).toBe('LANE_LIMIT');
    await first.call('destroyLane');
    expect((await shared.lane()).id).toHaveLength(16);
  });

  test('refuse a tab too many, even in a race', async () => {
    const results = await Promise.allSettled((await threeLanes()).map((lane) => lane.text('observe')));
    expect(results.flatMap(({ reason }) => reason?.message.slice(0, 11) ?? [])).toEqual(['[TAB_LIMIT]']);
  });
});
