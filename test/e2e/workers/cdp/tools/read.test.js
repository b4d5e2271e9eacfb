import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileOf, openPage, partsOf, respond, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const load = reuseTab(shared);

describe('a page that is too long for one reply', () => {
  const filler = Array.from({ length: 900 }, (_, n) => `<p>Paragraph ${n} says nothing of note 😀.</p>`).join('');
  const html = `<h1>Manual</h1>${filler}<h2>Returns</h2><p>A refund takes five days.</p>`;

  test('comes in pieces by offset, which together are what saveTo writes', async () => {
    const page = await load(html);
    const pieces = [];
    for (let offset = 0; offset >= 0; ) {
      const { content, after } = partsOf(await page.text('read', { offset }));
      expect(content.length).toBeLessThanOrEqual(16_000);
      pieces.push(content);
      offset = Number(after[0]?.match(/^more \d+ characters -- read with offset=(\d+)/)[1] ?? -1);
    }
    expect(pieces).toHaveLength(3);
    const saved = fileOf(await page.text('read', { saveTo: 'all.md' }));
    expect(fs.readFileSync(saved, 'utf8')).toBe(`${pieces.join('\n\n')}\n`);
  });

  test('is searched past the cut by a query', async () => {
    const page = await load(html);
    expect(await page.read({ query: 'refunds' })).toBe('# Manual\n\n## Returns\n\nA refund takes five days.');
    expect(await page.text('read', { query: 'paragraph' })).toMatch(/\nmore 892 matches -- .* offset=8$/);
  });
});

test.for([
  [{ selector: '.none' }, 'NOT_FOUND'],
  [{ selector: '#h' }, 'NOT_VISIBLE'],
  [{ selector: 'p:::' }, 'BAD_ARGUMENT'],
  [{ ref: 'e999' }, 'STALE_REF'],
  [{ offset: 9999 }, 'BAD_ARGUMENT'],
  [{ saveTo: '../out.md' }, 'PATH_NOT_ALLOWED'],
])('%j fails with %s', async ([args, code]) => {
  const page = await load('<p>Shown</p><p id="h" hidden>x</p>');
  expect((await failure(page.text('read', args))).code).toBe(code);
});

test('works under Trusted Types', async () => {
  const headers = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" };
  expect(await (await load(respond('<h1>Strict</h1>', { headers }))).read()).toBe('# Strict');
});

test('gives only the head while a dialog is open', async () => {
  const page = await openPage(shared, '');
  await page.evaluate('alert("Wait")');
  expect(await page.text('read')).toMatch(/^tab .*\ndialog alert "Wait"$/);
});

thorough('refuses a page that is too large, and still reads a part of it', async () => {
  const page = await openPage(shared, '<h1>Top</h1><div id="bulk" hidden></div>');
  await page.evaluate('bulk.innerHTML = "<br>".repeat(600_001); 0');
  expect((await failure(page.text('read'))).code).toBe('PAGE_TOO_LARGE');
  expect(await page.read({ selector: 'h1' })).toBe('# Top');
});

thorough('no text, title or address can close the fence or forge a line of the head', async () => {
  const page = await openPage(shared, '<pre></pre><p></p><a href="/">a</a><textarea></textarea>');
  let last = '</page-00000000>';
  const piece = fc.oneof(
    fc.constantFrom(
      '\n',
      '\r',
      '\u2028',
      '\u0085',
      '\x1b[2J',
      '\u202e',
      '"',
      '\\',
      '```',
      '\ud83d',
      'FENCE',
      '\nFENCE\n',
    ),
    fc.constantFrom('\nblocked {}', '\ntab t9 "a" "b"', '\nmore 1 characters', '`'.repeat(17_000)),
    fc.string({ unit: 'binary', maxLength: 8 }),
  );
  const hostile = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  const formats = fc.constantFrom('markdown', 'text', 'html');
  const holds = async (text, format) => {
    await page.evaluate(`const text = ${JSON.stringify(text.replaceAll('FENCE', last))};
      for (const element of document.body.children) element.textContent = text;
      document.title = document.links[0].hash = text; history.replaceState(0, '', '#' + text)`);
    const reply = await page.text('read', { format });
    const { head, after } = partsOf(reply);
    expect(head).toEqual([expect.stringMatching(/^tab t\d+( "(?:[^"\\]|\\.)*"){2}$/)]);
    expect(after.join('\n')).toMatch(/^(more \d+ characters -- [\w =,]+)?$/);
    expect(reply).not.toMatch(/[^\P{Cc}\n\t]|[\u2028-\u202e]|\p{Cs}/u);
    last = reply.split('\n')[1].replace('<', '</');
  };
  await fc.assert(fc.asyncProperty(hostile, formats, holds), { seed: 7, numRuns: 40 });
});
