import { expect, test } from 'vitest';
import { refOf, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';
import { virtualList } from '../../../support/virtual-list.js';

const shared = sharePillion({});
const load = reuseTab(shared);
const repeat = (count, html) => Array.from({ length: count }, (_, index) => html(index)).join('');

test.each([
  { layout: 'absolute' },
  { layout: 'spacers' },
  { layout: 'padding' },
  { scroller: 'window' },
  { scroller: 'wheel' },
  { rows: 18 },
])('a virtual list is marked, and the head says how to get the rest: %j', async (options) => {
  const { report } = await load(virtualList(options));
  const [, ref] = /^ *(e\d+) group partial/m.exec(report) ?? [];
  expect(report).toMatch(new RegExp(`^notice "only the rows near .* ${ref}: scroll there, or read`, 'm'));
});

test('a query that finds nothing does not call an undrawn row absent', async () => {
  const page = await load(virtualList());
  expect(await page.observe({ query: 'invoice' })).toMatch(
    /^notice "only the rows[\s\S]*^more 0 matches in what is drawn/m,
  );
});

test('a list that is scrolled to its end still has undrawn rows', async () => {
  const page = await load(virtualList());
  await page.act({ do: 'scroll', ref: page.ref('group'), dy: 9000 });
  expect(await page.observe()).toMatch(/group partial scrollable[\s\S]*"Order 120"/);
});

test('the notice is not repeated in changes', async () => {
  const page = await load(virtualList());
  expect(await page.act({ do: 'scroll', ref: page.ref('group'), dy: 90 })).not.toContain('notice');
});

test('undrawn columns are marked', async () => {
  const cells = repeat(
    5,
    (index) => `<div style="position:absolute;left:${index * 100}px;width:100px">C${index}</div>`,
  );
  const { report } = await load(
    `<div style="width:400px;height:90px;overflow:auto"><div style="position:relative;width:3000px;height:60px">${cells}</div></div>`,
  );
  expect(report).toContain('group partialColumns scrollable');
});

test.each([
  [
    'a pane that has drawn all its rows',
    `<div style="height:200px;overflow:auto">${repeat(60, (n) => `<p>Row ${n}</p>`)}</div>`,
  ],
  [
    'a short list above empty room',
    `${repeat(5, (n) => `<p>Row ${n}</p>`)}<div style="height:3000px"></div><p>End</p>`,
  ],
  [
    'padding after a long list',
    `<style>ul { padding-bottom: 300px }</style><ul>${repeat(90, (n) => `<li>Row ${n}`)}</ul>`,
  ],
  [
    'a short menu beside a long text',
    `<div style="display:flex"><nav>${repeat(40, (n) => `<p>Link ${n}</p>`)}</nav><main>${repeat(200, () => '<p>Words</p>')}</main></div>`,
  ],
  [
    'buttons that show only on hover',
    repeat(60, (n) => `<p>Row ${n} <span style="opacity:0"><button>Delete</button></span></p>`),
  ],
])('nothing is said to be missing for %s', async (_, html) => {
  expect((await load(`<!doctype html>${html}`)).report).not.toMatch(/notice|partial|transparent|clipped/);
});

test('a section that fades in has a line in its place, and scrolling to that shows it', async () => {
  const page = await load(`<p style="height:1500px">Top</p><section id=later style="opacity:0">A day costs 42</section>
    <script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (later.style.opacity = 1)).observe(later)</script>`);
  expect(page.report).toMatch(/^notice "content that is invisible now may show at e\d+: scroll/m);
  expect(page.report).not.toContain('costs');
  expect(await page.act({ do: 'scroll', ref: refOf(page.report, 'group') })).toContain('+ "A day costs 42"');
});

test('a box that cuts off its text is marked', async () => {
  const { report } = await load(
    `<div style="height:200px;overflow:hidden">${repeat(40, (n) => `<p>Term ${n}</p>`)}</div>`,
  );
  expect(report).toMatch(/^notice "text is cut off in (e\d+)[\s\S]*^\1 group clipped/m);
});
