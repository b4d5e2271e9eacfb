import { expect, test } from 'vitest';
import { reuseNotingTab } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

const LONG = `<div id="pane" style="height:100px;overflow:auto"><p style="height:500px">Long</p></div>
  <div style="height:3000px"></div><h2>End</h2>`;

test("scrolls the target's pane, or the page if there is no target", async () => {
  const page = await open(LONG);
  await page.act({ do: 'scroll', selector: 'p', dy: 70 }, { do: 'scroll', dy: 300 });
  expect(await page.evaluate('[pane.scrollTop, scrollY]')).toEqual([70, 300]);
});

test('brings a target into view, and then says that the page is at its end', async () => {
  const page = await open(LONG);
  await page.act({ do: 'scroll', selector: 'h2' });
  expect(await page.refusal({ do: 'scroll', dy: 300 })).toMatch(/^\[NO_EFFECT\] the page is already at its bottom/);
});

test('scrolls the main pane of an app, and sends wheel events to an element that handles them', async () => {
  const page =
    await open(`<body style="margin:0;overflow:hidden"><canvas style="position:fixed" onwheel="note(event.deltaY); return false"></canvas>
      <main style="height:100vh;overflow:auto"><p style="height:3000px">Long</p></main>`);
  await page.act({ do: 'scroll', selector: 'canvas', dy: 120 }, { do: 'scroll', dy: 200 });
  expect(await page.evaluate('[notes, document.querySelector("main").scrollTop]')).toEqual([['120'], 200]);
});
