import { expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const shared = sharePillion({});
const load = reuseTab(shared);

const at = (top) => `position:absolute;left:10px;top:${top}px;width:220px;height:30px;margin:0`;
/** A canvas with a total and a button painted on it, under a layer that has the given style. */
const application = (style, more = '', outside = '') => `
  <div style="position:relative">
    <div id=host></div>
    <div style="position:absolute;top:0;left:0;${style}">
      <p style="${at(10)}">Total 42</p>
      <div role=button style="${at(60)}" onclick="document.title = 'paid'">Pay</div>${more}
    </div>${outside}
  </div>
  <script>
    const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 300 });
    host.attachShadow({ mode: 'open' }).append(canvas);
    const pen = canvas.getContext('2d');
    pen.fillStyle = '#eee';
    pen.fillRect(0, 0, 400, 300);
    pen.fillStyle = '#000';
    pen.font = '20px sans-serif';
    pen.fillText('Total 42', 10, 30);
    pen.fillText('Pay', 10, 80);
  </script>`;

test.each(['opacity:0', 'filter:opacity(0%);color:transparent', 'color:transparent'])(
  'a layer with %s gives the text and controls that are painted under it',
  async (style) => {
    const lines = bodyOf((await load(application(style))).report);
    expect(lines.slice(1)).toEqual(['"Total 42"', 'button "Pay"']);
  },
);

test('a control of the layer can be clicked', async () => {
  const page = await load(application('opacity:0'));
  expect(await page.act({ do: 'click', ref: page.ref('button', 'Pay') })).toMatch(/^tab t\d+ "paid"/);
});

test('read gives the text of the layer', async () => {
  expect(await (await load(application('opacity:0'))).read()).toContain('Total 42');
});

test.each([
  ['lies over a blank part of the canvas', `<p style="${at(200)}">secret</p>`],
  ['lies beside the canvas', `<p style="${at(400)}">secret</p>`],
  ['is too long to be painted in its box', `<p style="${at(10)}">${'secret '.repeat(80)}</p>`],
  ['is not drawn', `<p style="${at(10)};display:none">secret</p>`],
  ['is outside the layer', '', `<p style="${at(10)};opacity:0">secret</p>`],
  ['is in a closed menu', '', `<div style="${at(10)};opacity:0;pointer-events:none"><button>secret</button></div>`],
])('transparent text that %s is kept out', async (_, inside, outside) => {
  const page = await load(application('opacity:0', inside, outside));
  expect(page.report + (await page.read())).not.toContain('secret');
});
