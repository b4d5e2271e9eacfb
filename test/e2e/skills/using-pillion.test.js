import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openPage } from '../../support/pages.js';
import { root } from '../../support/pillion.js';
import { sharePillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';

const read = (file) => fs.readFileSync(path.join(root, 'skills/using-pillion', file), 'utf8');
const blocksOf = (text) => [...text.matchAll(/^```\w*\n(.*?)\n```$/gms)].map(([, code]) => code);
const recipes = blocksOf(read('references/recipes.md'));
const [embeddedJson, paging, pictures] = recipes;

/** Replaces the values of the constants at the top of a recipe, as an agent that follows the skill would. */
function adapt(recipe, values) {
  return Object.entries(values).reduce((source, [name, value]) => {
    const line = new RegExp(`^const ${name} = .*`, 'm');
    expect(source.split('\n\n')[0]).toMatch(line);
    return source.replace(line, `const ${name} = ${value};`);
  }, recipe);
}

const shared = sharePillion({});
// All the recipes run in one lane, because each lane starts a script host of its own.
let lane;
beforeAll(async () => {
  lane = await shared.agent.lane();
});
afterAll(() => lane.call('destroyLane'));

async function runOn(html, source) {
  shared.site.pages['/'] = html;
  await lane.text('navigate', { url: shared.site.url() });
  return lane.run(source);
}

test('the skill has only the three recipes that are tested here', () => {
  expect(recipes).toHaveLength(3);
});

test("the skill's steps fill in the form that it shows", async () => {
  const [report, steps] = blocksOf(read('SKILL.md'));
  const page = await openPage(
    shared,
    `<form aria-label="Delivery" onsubmit="document.title = new URLSearchParams(new FormData(this)); extras.hidden = false; return false">
    <input aria-label="Name" name="n" required><select aria-label="Country" name="c"><option>Chile<option>Peru</select>
    <button>Continue</button></form>
    <div id="extras" hidden><label><input type="checkbox" onchange="document.title += '&wrap'">Gift wrap</label>
    <ul>${['Red', 'Blue'].map((colour) => `<li>${colour} mug <button onclick="document.title += '&${colour}'">Add</button>`).join('')}</ul></div>`,
  );
  expect(page.report.split('\npage\n')[1]).toBe(report);
  expect(await page.act(...JSON.parse(steps))).toContain('"n=Ann&c=Peru&wrap&Blue&Blue&Blue"');
});

describe('embedded JSON', () => {
  const lamp = (sku) => ({ name: 'The OSLO lamp; "big"', sku });
  const json = (sku) => JSON.stringify({ items: [{ name: 'Rug' }, lamp(sku)] });
  const flight = `1:I[7,[],""]\n2:["$","div",null,${json('flight')}]\n`;
  const push = (chunk) => `<script>self.__next_f.push([1,${JSON.stringify(chunk)}])</script>`;

  test.for([
    [
      'JSON scripts',
      `<script type="application/ld+json">{"@graph":[{"name":"Oslo\nlamp","sku":"graph"}]}</script>
      <script type="application/ld+json">/*<![CDATA[*/ [${json('cdata')}] /*]]>*/</script>
      <script type="application/ld+json">{broken</script><script type="application/json"></script>
      <script type="application/json"><!--${json('comment')}--></script>
      <script id="__NEXT_DATA__" type="application/json">${json('next')}</script>`,
      ['graph', 'cdata', 'comment', 'next'],
    ],
    [
      'assigned state',
      `<script>window.__STATE__ = ${json('deleted')}; delete window.__STATE__; const boot = ${json('const')}</script>
      <script>window.__NUXT__ = ((a) => ({ data: [{ name: a, sku: 'nuxt' }] }))('Oslo lamp')</script>
      <script>var parsed = JSON.parse(${JSON.stringify(json('parsed'))}), loop = {}; loop.loop = loop</script>
      <iframe src="data:text/html,other origin"></iframe>`,
      ['deleted', 'const', 'nuxt', 'parsed'],
    ],
    [
      'chunks and attributes',
      `<script>self.__next_f = []</script>${push(flight.slice(0, 70))}${push(flight.slice(70))}
      <script>__next_f.length = 0</script><div data-page='${json('inertia')}' data-tip="[not JSON]"></div>`,
      ['flight', 'inertia'],
    ],
    ['a page with none', '<p>Oslo lamp</p>', []],
  ])('in %s', async ([, html, skus]) => {
    const { found } = await runOn(html, embeddedJson);
    expect(await lane.run(`return [${found.map(({ path }) => `${path}.sku`)}]`)).toEqual(skus);
  });
});

describe('paging', () => {
  const orders = (from, to) => Array.from({ length: to - from }, (_, n) => `Order ${from + n}`);
  const draw = `const cards = (from, to) => Array.from({ length: to - from }, (_, n) =>
    '<div class="card" style="height:100px">Order ' + (from + n) + '</div>').join('');`;
  const byScrolling = { rows: "page.locator('.card')", next: null };
  const byButton = { ...byScrolling, next: "page.getByRole('button', { name: 'More' })" };

  function linkedPage(at) {
    const nav = `<li class="${at === 2 ? 'disabled' : ''}"><a href="/linked-${at + 1}">Next »</a></li>`;
    const rows = orders(at * 10, at * 10 + 10).map((name) => `<tr><td><a href="/${name.slice(6)}">${name}</a>`);
    return `${nav}<table>${rows.join('')}<tr hidden><td>Template</table>${nav}`;
  }
  const buttonPage = (meanwhile, assign) =>
    `<div id="list"></div><button id="more">More</button><script>${draw} let at = 0;
    const show = () => { list.innerHTML ${assign} cards(at, at += 10); more.disabled = at === 30; };
    more.onclick = () => { ${meanwhile}; setTimeout(show, 400); }; show()</script>`;
  const placeholder = (text) => `list.innerHTML = '<div class="card" style="height:9px">${text}</div>'`;

  const lists = [
    ['links, above and below, the last of which only looks disabled', linkedPage(0), {}],
    ['a button that is off while it loads', buttonPage(`more.disabled = true; ${placeholder('')}`, '='), byButton],
    ['a button that stays on over a row that says so', buttonPage(placeholder('Loading…'), '='), byButton],
    ['a button that appends', buttonPage('', '+='), byButton],
    [
      'first rows that take longer than its patience',
      `<div id="list"></div><script>${draw} setTimeout(() => { list.innerHTML = cards(0, 30); }, 2000)</script>`,
      { ...byButton, patienceMs: 100 },
    ],
    [
      'an end that loads more',
      `<div id="list"></div><p id="end">…</p><script>${draw} let at = 0;
      new IntersectionObserver(([{ isIntersecting }]) => {
        if (isIntersecting && at < 30) list.insertAdjacentHTML('beforeend', cards(at, at += 10));
      }).observe(end)</script>`,
      byScrolling,
    ],
    [
      'only the rows in its pane',
      `<div id="pane" style="height:500px;overflow:auto"><div id="list" style="height:3000px;box-sizing:border-box"></div></div>
      <script>${draw} (pane.onscroll = () => {
        const from = Math.floor(pane.scrollTop / 100);
        list.style.paddingTop = from * 100 + 'px'; list.innerHTML = cards(from, Math.min(30, from + 8));
      })()</script>`,
      byScrolling,
    ],
  ];

  // Each run ends only after `patienceMs`, so they run in parallel, in a tab each. That slows them, so it is raised.
  let results;
  beforeAll(async () => {
    for (const at of [1, 2]) shared.site.pages[`/linked-${at}`] = linkedPage(at);
    const runs = lists.map(([, html, values], index) => {
      shared.site.pages[`/list-${index}`] = html;
      const go = `await page.goto('${shared.site.url(`/list-${index}`)}');`;
      return `context.newPage().then(async (page, state = {}) => { ${go}\n${adapt(paging, { patienceMs: 6000, ...values })} })`;
    });
    results = await lane.run(`return Promise.all([${runs}])`);
  });
  thorough.for(lists.map(([name], index) => [name, index]))('collects a list with %s', ([, index]) => {
    const { stopped, count, rows } = results[index];
    expect([stopped, count]).toEqual([lists[index][2] === byScrolling ? 'no new rows' : 'no next', 30]);
    expect(rows.map(({ text }) => text)).toEqual(orders(0, 30));
  });

  thorough("gives each row's link", () => {
    expect(results[0].rows[17]).toEqual({ text: 'Order 17', url: shared.site.url('/17') });
  });
});

test('the share of pictures counts each visible picture once', async () => {
  const src = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E`;
  const band = (inside, style = '') => `<div style="height:400px;position:relative;${style}">${inside}</div>`;
  const img = (style = '') => `<img alt="Menu" src="${src}" style="width:100%;height:400px;display:block;${style}">`;
  const backdrop = `background:url(&quot;${src}&quot;)`;
  const counted = [
    band(img('pointer-events:none') + img('position:absolute;top:0')),
    band(img().repeat(3), 'overflow:hidden'),
    band('Sale', backdrop),
    band('<template shadowrootmode="open"><canvas style="width:100%;height:400px"></canvas></template>'),
  ];
  const passedOver = [
    band('word '.repeat(50), backdrop),
    band('', 'background:linear-gradient(red, blue)'),
    band(img('opacity:0')),
    band(img('visibility:hidden')),
    band(img('display:none')),
    band(img('width:16px;height:16px')),
  ];
  const html = `<body style="margin:0">${[...counted, ...passedOver].join('')}<script>scrollTo(0, 900)</script>`;
  const result = await runOn(html, pictures);
  expect(result).toMatchObject({ percent: 40, words: 51 });
  expect(result.largest[0]).toMatch(/^img \d+x400 Menu$/);
  expect(await runOn('Only words', pictures)).toEqual({ percent: 0, words: 2, largest: [] });
});
