import { expect, test } from 'vitest';
import { codeOf, failure } from '../../support/pillion.js';
import { sharePillion } from '../../support/shared.js';

const shared = sharePillion({ '/': '<title>Home</title>' });

test('an ended lane says why it ended', async () => {
  const lane = await shared.lane();
  expect(await lane.text('setTtl', { minutes: 5 })).toContain('5 minutes');
  await lane.call('destroyLane');
  for (const tool of ['listTabs', 'hideBrowser', 'destroyLane']) {
    expect(await failure(lane.call(tool))).toMatchObject({
      code: 'LANE_NOT_FOUND',
      line: expect.stringContaining('destroyLane ended'),
    });
  }
});

test('a lane id that every object has as a property is not found', async () => {
  expect(await codeOf(shared.agent.inLane('__proto__').call('listTabs'))).toBe('LANE_NOT_FOUND');
});

test('calls on a lane run in order, and the tools that never queue pass them', async () => {
  const lane = await shared.laneAt('/');
  const held = shared.site.hold('/gate');
  const first = lane.evaluate(`fetch('/gate').then(() => window.order = ['first'])`);
  const second = lane.evaluate(`[...order, 'second']`);
  const response = await held;
  expect(await lane.call('listTabs')).toHaveLength(1);
  await lane.text('setTtl', { minutes: 2 });
  expect((await lane.call('showBrowser')).state).toBe('shown');
  expect(await lane.call('hideBrowser')).toEqual({ onScreen: false, claims: 0 });
  response.end();
  expect([await first, await second]).toEqual([['first'], ['first', 'second']]);
});
