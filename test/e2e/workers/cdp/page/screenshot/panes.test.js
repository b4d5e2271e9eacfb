import { describe, expect, test } from 'vitest';
import { openPage } from '../../../../../support/pages.js';
import { BLUE, look, RED, shoot } from '../../../../../support/pictures.js';
import { sharePillion } from '../../../../../support/shared.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

const content = `<div style="height:1400px"></div><div style="height:50px;background:rgb(${BLUE})"></div>`;
const app = (pane) => `<body style="margin:0;height:100vh;display:flex;flex-direction:column">
  <div style="flex:none;height:50px;background:rgb(${RED})"></div>${pane}`;
const pane = `<div id="pane" style="flex:1;overflow:auto">${content}</div>`;
const pages = { '/inner': `<body style="margin:0">${content}` };
const ENDS = [
  [9, 0],
  [9, -1],
];
const STATE = '[innerWidth, innerHeight, devicePixelRatio, pane.scrollTop, pane.clientWidth]';

describe('under headless', () => testExpanding('headless'));
describeThorough('under xvnc', () => testExpanding('xvnc'));

function testExpanding(display) {
  const shared = sharePillion(pages, { PILLION_DISPLAY: display });

  test("a picture of the whole page has all of an app's inner pane, and the page is left as it was", async () => {
    const page = await openPage(shared, app(pane));
    const before = await page.evaluate(`pane.scrollTop = 300; ${STATE}`);
    const { text, data } = await shoot(shared, page, { fullPage: true });
    expect(text).toMatch(/\nimage \d+x1500 expanded$/);
    expect((await look(page, data, ENDS)).colours).toEqual([RED, BLUE]);
    expect(await page.evaluate(STATE)).toEqual(before);
  });
}

describe('on any display', () => {
  const shared = sharePillion(pages);

  thorough('the pane may be a cross-site frame', async () => {
    const frame = `<iframe src="${shared.site.url('/inner', 'localhost')}" style="flex:1;border:0;width:100%"></iframe>`;
    const page = await openPage(shared, app(frame));
    const { data } = await shoot(shared, page, { fullPage: true });
    expect((await look(page, data, ENDS)).colours).toEqual([RED, BLUE]);
  });

  thorough('an emulated screen is kept', async () => {
    const page = await openPage(shared, app(pane));
    await page.act({ do: 'emulate', width: 700, height: 500 });
    expect((await shoot(shared, page, { fullPage: true })).text).toMatch(/\nimage 700x1500 expanded$/);
    expect(await page.evaluate('[innerWidth, innerHeight]')).toEqual([700, 500]);
  });

  thorough('a pane that cannot grow is reported', async () => {
    const page = await openPage(shared, `<div style="height:450px;overflow:auto">${content}</div>`);
    const size = await page.evaluate('[innerWidth, innerHeight].join("x")');
    const { text } = await shoot(shared, page, { fullPage: true });
    expect(text).toMatch(new RegExp(`\nimage ${size}\npartial -- .*1000 px .*1 pane; scroll there`));
  });
});
