import { expect } from 'vitest';
import { shareWithScriptingBystander } from '../../../support/bystander.js';
import { codeOf, failure } from '../../../support/pillion.js';
import { describeOnDisplays, thorough } from '../../../support/thorough.js';

// A page goes wrong while a script uses it. workers/cdp/targets/tab-faults.test.js does the same to the page tools.

const START_LOOP = 'page.evaluate("while (true);").catch(() => {})';

describeOnDisplays(['xvnc', 'headless'], (display) => {
  const shared = shareWithScriptingBystander(display);
  const wedged = async () => (await shared.agent.json('browserStatus')).wedged;

  thorough('a page that loops counts as wedged, holds up no new lane, and is freed', async () => {
    const lane = await shared.laneAt('/');
    await lane.script(START_LOOP, { checkWall: false });
    await expect.poll(wedged).toBe(1);
    await shared.expectBystanderUnharmed();
    await shared.laneAt('/');
    expect(await codeOf(lane.script('return page.title()', { timeoutSeconds: 1 }))).toBe('SCRIPT_TIMEOUT');
    expect(await lane.run('return page.title()')).toBe('Home');
    expect(await wedged()).toBe(0);
  });

  thorough("a dialog that the lane's first script opened stays until a script answers it", async () => {
    const lane = await shared.laneAt('/');
    const opened = await lane.script(
      `await Promise.all([page.waitForEvent('dialog'), void page.click('button').catch(() => {})])`,
    );
    expect(opened).toMatchObject({ wallChecked: false, dialog: { type: 'confirm', message: 'Sure?' } });
    expect(await wedged()).toBe(1);
    await shared.expectBystanderUnharmed();
    await shared.laneAt('/');
    expect(await lane.run('await openDialog.accept(); return page.title()')).toBe('true');
  });

  thorough('a navigation that never gets headers is stopped with its script', async () => {
    const lane = await shared.laneAt('/');
    const stalled = failure(lane.go(shared.site.url('/never'), { timeoutSeconds: 3 }));
    await shared.site.saw('/never');
    expect(await wedged()).toBe(1);
    await shared.expectBystanderUnharmed();
    await shared.laneAt('/');
    expect(await stalled).toMatchObject({ code: 'SCRIPT_TIMEOUT', notices: [expect.stringContaining('navigation')] });
    expect(await lane.run('return page.title()')).toBe('Home');
  });

  thorough("a page that is stuck can be closed, and does not hold up its lane's other tabs", async () => {
    const lane = await shared.laneAt('/');
    const { tab } = await lane.script(START_LOOP, { checkWall: false });
    await expect.poll(wedged).toBe(1);
    expect((await lane.go(shared.site.url(), { tab: 'new' })).wallChecked).toBe(true);
    expect(await lane.call('closeTabs', { tabs: [tab] })).toEqual({ closed: 1, skipped: 0 });
    expect(await wedged()).toBe(0);
  });

  thorough('a page that crashes is revived by the next call', async () => {
    const lane = await shared.laneAt('/');
    // Chrome aborts this navigation first and crashes the page afterwards, so the script waits for the crash itself.
    const { code, tab } = await failure(
      lane.script(`const crash = page.waitForEvent('crash'); await page.goto('chrome://crash').finally(() => crash)`),
    );
    expect(code).toBe('SCRIPT_RAISED');
    await shared.expectBystanderUnharmed();
    expect(await lane.go(shared.site.url())).toMatchObject({ tab });
    expect(await lane.run('return page.title()')).toBe('Home');
  });
});
