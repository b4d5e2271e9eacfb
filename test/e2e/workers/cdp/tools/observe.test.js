import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bodyOf, openPage, refOf, refsOf, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const load = reuseTab(shared);

test('a report has a head line, then one line for each control and piece of text', async () => {
  const page = await openPage(
    shared,
    `<title>Check "out"</title><h1>Checkout</h1><form aria-label=Delivery>
      <label>Name <input value=Ann required></label>
      <label for=c>Country</label><select id=c><option>Chile<option selected>Peru</select>
      <label><input type=checkbox checked> Gift wrap</label>
      <p>Orders before <b>noon</b> ship today.</p><button disabled>Pay</button></form>`,
  );
  expect(page.report.replace(/^tab t\d+/, 'tab t')).toBe(
    [
      `tab t "Check \\"out\\"" "${page.url}"`,
      'page',
      'heading "Checkout" level=1',
      'e1 form "Delivery"',
      ' e2 textbox "Name" value="Ann" required',
      ' e3 combobox "Country" value="Peru" options=["Chile","Peru"]',
      ' e4 checkbox "Gift wrap" checked',
      ' "Orders before noon ship today."',
      ' e5 button "Pay" disabled',
    ].join('\n'),
  );
});

test('changes are given line by line, with a modal first', async () => {
  const page = await load(
    `<h1 id=h>One</h1><p id=p>Old</p><p id=same>Same</p><input id=i aria-label=Field><dialog id=d aria-label=Ask><button>OK</button></dialog>`,
  );
  await page.evaluate(
    `h.textContent = 'Two'; p.remove(); same.outerHTML = same.outerHTML; i.value = 'x'; d.showModal()`,
  );
  expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual([
    '+ dialog "Ask"',
    '+  button "OK"',
    '~ heading "Two" level=1',
    '~ textbox "Field" value="x"',
    '- "Old"',
  ]);
  expect(bodyOf(await page.observe())[0]).toBe('dialog "Ask"');
});

describe('a page that is too long for one reply', () => {
  const ROWS = 500;
  const rows = Array.from(
    { length: ROWS },
    (_, n) => `<tr><td>Café ${n}<td><button onclick="window.edited = ${n}">Edit</button>`,
  );
  const html = `<table>${rows.join('')}</table>`;

  thorough('comes in pieces by offset, which together are what saveTo writes', async () => {
    const page = await load(html);
    const saved = await page.observe({ saveTo: 'out/report.txt' });
    const file = path.join(shared.pillion.folder, 'out/report.txt');
    expect(saved.split('\n').at(-1)).toBe(`saved ${JSON.stringify(file)}`);

    const pieces = [];
    for (let offset = 0; offset !== undefined; ) {
      const report = await page.observe({ offset });
      expect(report.split('\npage\n')[1].length).toBeLessThanOrEqual(16_000);
      const next = report.match(/\nmore \d+ lines -- observe with offset=(\d+), or with a query$/)?.[1];
      pieces.push(...bodyOf(report).slice(0, next ? -1 : undefined));
      offset = next && Number(next);
    }
    expect(pieces).toHaveLength(1 + 3 * ROWS);
    expect(pieces).toEqual(bodyOf(fs.readFileSync(file, 'utf8').trimEnd()));
  });

  test('is searched past the cut by a query, whose refs work in observe and in act', async () => {
    const page = await load(html);
    expect(page.report).toMatch(/\nmore \d+ lines -- /);
    expect(page.report).not.toContain('Café 487');
    const found = await page.observe({ query: 'edit cafe 487' });
    const row = ['table', ' row', '  text "Café 487"', '  button "Edit"'];
    expect(bodyOf(found).slice(0, 4)).toEqual(row);
    expect(bodyOf(await page.observe({ ref: refOf(found, 'text', 'Café 487') }))).toEqual(row);
    await page.act({ do: 'click', ref: refOf(found, 'button') });
    expect(await page.evaluate('edited')).toBe(487);
  });

  thorough('gives only what is on screen in viewport mode, and the offset of that part otherwise', async () => {
    const page = await load(html);
    await page.evaluate('scrollTo(0, 1e6)');
    const viewport = await page.observe({ mode: 'viewport' });
    expect(viewport).toContain('"Café 499"');
    expect(refsOf(viewport, 'row').length).toBeLessThan(60);
    const offset = Number(/; the screen is at offset=(\d+)$/.exec(await page.observe())[1]);
    expect(bodyOf(await page.observe({ offset }))).toEqual(bodyOf(viewport).slice(1));
  });
});

test('an offset past the end is refused', async () => {
  const page = await load('<p>Text</p>');
  expect((await failure(page.observe({ offset: 99_999 }))).code).toBe('BAD_ARGUMENT');
});

test('a query that matches nothing says so', async () => {
  const page = await load('<h1>Example Domain</h1>');
  expect(await page.observe({ query: '´' })).toMatch(/^more 0 matches/m);
});

thorough('a page with too many elements is refused, with their number', async () => {
  const page = await openPage(shared, '<div id=d hidden></div>');
  await page.evaluate(`void (d.innerHTML = '<i></i>'.repeat(600000))`);
  expect(await failure(page.observe())).toMatchObject({
    code: 'PAGE_TOO_LARGE',
    line: expect.stringContaining('600000'),
  });
});

test('saveTo stays inside the allowed folders, even through a symbolic link', async () => {
  const page = await openPage(shared, '<p>Text</p>');
  const outside = fs.mkdtempSync(`${shared.pillion.folder}-outside`);
  onTestFinished(() => fs.rmSync(outside, { recursive: true }));
  fs.symlinkSync(outside, path.join(shared.pillion.folder, 'link'));
  fs.symlinkSync(path.join(outside, 'new.txt'), path.join(shared.pillion.folder, 'dangling'));
  for (const saveTo of [path.join(outside, 'a'), '../a', 'link/a', 'dangling']) {
    expect((await failure(page.observe({ saveTo }))).code, saveTo).toBe('PATH_NOT_ALLOWED');
  }
  expect(fs.readdirSync(outside)).toEqual([]);
  const allowed = await shared.pillion.connect({ args: ['--files', outside] });
  await allowed.text('observe', { lane: page.id, saveTo: 'link/a é.txt' });
  expect(fs.readdirSync(outside)).toEqual(['a é.txt']);
});

test('a report that cannot be saved loses neither its error count nor its changes', async () => {
  const page = await openPage(shared, '<p id=line>Before</p>');
  await page.evaluate(
    `line.textContent = 'After'; await new Promise((done) => setTimeout(() => { done(); throw 1; }))`,
  );
  const { message } = await page.observe({ saveTo: '/outside.txt' }).catch((error) => error);
  expect(message).toMatch(/PATH_NOT_ALLOWED.*^errors 1 "/ms);
  expect(await page.observe({ mode: 'changes' })).toContain('"After"');
});
