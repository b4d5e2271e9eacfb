import { expect, test } from 'vitest';
import { partsOf, respond, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';
import { thorough } from '../../../support/thorough.js';
import { orders, virtualList } from '../../../support/virtual-list.js';

const shared = sharePillion({ '/data': respond('Order ', { delayMs: 30 }) });
const load = reuseTab(shared);
const rowsIn = (text) => text.match(/Order \d+|Loading/g);

test.each([
  { layout: 'absolute' },
  { layout: 'spacers' },
  { layout: 'padding' },
  { scroller: 'window' },
  { scroller: 'wheel' },
])('read gives each row of a virtual list once, in order: %j', async (options) => {
  const { head, content } = partsOf(await (await load(virtualList(options))).text('read'));
  expect([head.slice(1), rowsIn(content)]).toEqual([[], orders(120)]);
});

test('a list is read from its start, and is left where it was', async () => {
  const page = await load(virtualList());
  await page.act({ do: 'scroll', ref: page.ref('group'), dy: 1500 });
  expect(rowsIn(await page.read())).toEqual(orders(120));
  expect(await page.evaluate('pane.scrollTop')).toBe(1500);
});

test('rows that repeat each other are all kept', async () => {
  const page = await load(virtualList({ text: '(n) => "Order " + (n % 2)' }));
  expect(rowsIn(await page.read())).toHaveLength(120);
});

test('rows whose data is fetched are waited for', async () => {
  const text =
    '(n) => n < 14 ? "Order " + n : (window[n >> 3] ??= fetch("/data").then((r) => r.text())).then((t) => t + n)';
  const page = await load(
    virtualList({ rows: 60, text: text.replaceAll('window[n >> 3]', 'window["page" + (n >> 3)]') }),
  );
  expect(rowsIn(await page.read())).toEqual(orders(60));
});

test('a query finds a row that was not drawn', async () => {
  const page = await load(virtualList({ text: '(n) => n === 97 ? "Walrus" : "Order " + n' }));
  expect(await page.read({ query: 'walrus' })).toContain('Walrus');
});

test('a long list is scrolled only as far as the reply needs, and the reply says so', async () => {
  const page = await load(virtualList({ rows: 5000, text: '(n) => "Order " + n + " " + "x".repeat(90)' }));
  const first = partsOf(await page.text('read'));
  expect(first.head[1]).toMatch(/^notice "a list goes on past the \d% /);
  const second = await page.read({ offset: Number(/offset=(\d+)/.exec(first.after[0])[1]) });
  const rows = rowsIn(first.content + second);
  expect(rows).toEqual(orders(rows.length));
});

test('a selector that matches rows says that it got only the drawn ones', async () => {
  const page = await load(virtualList());
  expect(await page.text('read', { selector: '.row' })).toMatch(/^notice "a list draws only some of its rows/m);
});

thorough('a list that stops drawing is not called complete', async () => {
  const page = await load(virtualList({ text: '(n) => { if (n > 40) throw 0; return "Order " + n; }' }));
  expect(await page.text('read')).toMatch(/^notice "a list goes on past the \d+% /m);
});

const fading = (
  style,
  script,
) => `<p style="height:1500px">Top</p><section id=later style="${style}">A day costs 42</section>
  <script>new IntersectionObserver(([{ isIntersecting }]) => { ${script} }).observe(later)</script>`;

test.each([
  ['stays', 'opacity:0;transition:opacity .2s', 'if (isIntersecting) later.style.opacity = 1'],
  ['fades out again', 'opacity:0', 'later.style.opacity = Number(isIntersecting)'],
  ['was hidden by visibility', 'visibility:hidden', 'if (isIntersecting) later.style.visibility = "visible"'],
])('read gives a section that shows when it is scrolled to, and %s', async (_, style, script) => {
  const page = await load(fading(style, script));
  expect([await page.read(), await page.evaluate('scrollY')]).toEqual(['Top\n\nA day costs 42', 0]);
});

test('read keeps out a section that stays invisible on screen', async () => {
  expect(await (await load(fading('opacity:0', ''))).text('read')).not.toMatch(/costs|notice/);
});
