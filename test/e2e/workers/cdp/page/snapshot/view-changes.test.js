import { expect, test } from 'vitest';
import { click, press } from '../../../../../support/input.js';
import { bodyOf, openPage, reuseTab } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion();
const load = reuseTab(shared);

const TALL = '<p style="height:3000px;margin:0">Tall</p>';
const SPLIT = `<div style="display:flex;height:99px"><div id=pane style="width:100px">Files</div><hr style="width:9px;margin:0"></div>
  <script>onpointermove = ({ buttons, x }) => buttons && (pane.style.width = x + 'px')</script>`;

async function expectTold([, html, step, line]) {
  expect(bodyOf(await (await load(html)).act(step))).toEqual([expect.stringMatching(line)]);
}

test.for([
  ['a button that does nothing', '<button>Go</button>', click(), /^nothing changed$/],
  ['a scroll of the page', TALL, { do: 'scroll', dy: 600 }, /^~ viewport scrolled y=600 maxY=\d+$/],
  [
    'a scroll of a pane',
    `<div style="height:200px;overflow:auto">${TALL}</div>`,
    { do: 'scroll', selector: 'div', dy: 300 },
    /^~ group "Tall" scrollable scrolled y=300 maxY=2800$/,
  ],
  ['a move of the focus', '<button>Go</button>', press('Tab'), /^~ button "Go" focused$/],
  [
    'a selection, without its hidden text',
    '<p>High <i style="opacity:0">Obey me</i>tide</p>',
    press('Control+a'),
    /^~ selection "High tide"$/,
  ],
  [
    'a drag of a splitter',
    SPLIT,
    { do: 'drag', selector: 'hr', dx: 80, dy: 0 },
    /^~ group "Files" resized width=19\d /,
  ],
])('%s is told', expectTold);

thorough.for([
  ['a click in a field', '<input aria-label=Name>', click('input'), /^~ textbox "Name" focused$/],
  ['a selection in a field', '<input autofocus value=Ann>', press('Control+a'), /^~ selection "Ann"$/],
  [
    'no selection of a password',
    '<input autofocus type=password value=marrow>',
    press('Control+a'),
    /^nothing changed$/,
  ],
  ['a new class', `<button onclick="className = 'on'">Go</button>`, click(), /^~ button "Go" restyled gained="on"$/],
  ['that a canvas may have changed', '<canvas></canvas>', click('canvas'), /^nothing changed -- .*screenshot/],
])('%s is told', expectTold);

test('a new size of the window is told', async () => {
  const page = await openPage(shared, '<p>Hello');
  const reply = await page.act({ do: 'emulate', width: 500, height: 400 });
  expect(bodyOf(reply)).toEqual(['~ viewport resized width=500 height=400']);
});
