import { beforeAll, expect, test } from 'vitest';
import { compareWithChrome } from '../../bench/agreement-count.mjs';
import { thorough } from '../support/thorough.js';
import { scenes } from './scenes.js';
import { shared } from './shared.js';

let lane;
beforeAll(async () => {
  lane = await shared.agent.lane();
});

thorough.each(Object.keys(scenes))("%s: a report has each of Chrome's controls, by role and name", async (app) => {
  await lane.go(shared.site.url(`/${app}`));
  for (const source of scenes[app]) {
    await lane.script(source, { checkWall: false });
    const { total, missing, report } = await compareWithChrome(lane.text, shared.pillion.folder);
    expect(total).toBeGreaterThan(0);
    expect.soft(missing, report).toEqual([]);
  }
});

test('the measure misses a control that is gone, renamed, or has another role', async () => {
  shared.site.pages['/plain'] =
    `<button>Twin</button><button id=a>Twin</button><a id=b href=#>Old</a><a id=c href=#>Role</a>
    <select size=2><option>Kept<option id=d>Lost</select><button style="opacity:0">Unseen</button>`;
  await lane.go(shared.site.url('/plain'));
  const changing = async (tool, args) => {
    if (tool === 'observe')
      await lane.text('evaluate', { expression: `a.remove(), d.remove(), b.text = 'New', c.role = 'tab'` });
    return lane.text(tool, args);
  };
  expect(await compareWithChrome(changing, shared.pillion.folder)).toMatchObject({
    total: 7,
    unseen: 1,
    missing: ['button "Twin"', 'link "Old"', 'link "Role"', 'option "Lost"'],
  });
});
