import { beforeAll, expect, test } from 'vitest';
import { compareWithChrome } from '../../bench/agreement-count.mjs';
import { sharePillion } from '../support/shared.js';
import { widgetPages } from './pages.js';
import { scenes } from './scenes.js';

const shared = sharePillion(widgetPages());
let lane;
beforeAll(async () => {
  lane = await shared.agent.lane();
});

test.each(Object.keys(scenes))("%s: a report has each of Chrome's controls, by role and name", async (app) => {
  await lane.go(shared.site.url(`/${app}`));
  for (const source of scenes[app]) {
    await lane.script(source, { checkWall: false });
    const { total, missing, report } = await compareWithChrome(lane.text, shared.pillion.folder);
    expect(total).toBeGreaterThan(0);
    expect.soft(missing, report).toEqual([]);
  }
});
