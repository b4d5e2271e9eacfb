import { expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';

const load = reuseTab(sharePillion({}));

/** Each row's lines, joined by bars. */
async function rowsOf(html) {
  const lines = bodyOf((await load(`<table>${html}</table>`)).report).map((line) => line.trim());
  return lines.join('|').split('|row|').slice(1);
}

test('a cell that spans rows has a line in each of them', async () => {
  const rows = await rowsOf(`<tr><td rowspan=2>Fruit<td>Fig<td rowspan=3>Dry<tr hidden><td>Gone<tr><td>Date
    <tr><td>Nut<td>Pecan<tr><td>A<td>B<td>C`);
  expect(rows).toEqual([
    'cell "Fruit" rowspan=2|"Fig"|cell "Dry" rowspan=3',
    'cell "Fruit" spanned|"Date"|cell "Dry" spanned',
    '"Nut"|"Pecan"|cell "Dry" spanned',
    '"A"|"B"|"C"',
  ]);
});

test('a cell that spans columns says how many', async () => {
  expect(await rowsOf('<tr><th>A<th colspan=2>B<tr><td colspan=2>Total<td>9')).toEqual([
    'columnheader "A"|columnheader "B" colspan=2',
    'cell "Total" colspan=2|"9"',
  ]);
});

test("a heading beside a plain cell in the table's head is still a column's", async () => {
  expect(await rowsOf('<thead><tr><td>All<th>Title')).toEqual(['"All"|columnheader "Title"']);
});

test('every column has one line, whether it is empty, repeats its neighbour or holds a list', async () => {
  const rows = await rowsOf(`<tr><th><th>Name<th>Tags
    <tr><td><input type=checkbox aria-label=Tea><td>Tea<td style="visibility:hidden">secret
    <tr><td><td>Rye<td><ul><li>Dark<li>Sour</ul>`);
  expect(rows).toEqual([
    'columnheader|columnheader "Name"|columnheader "Tags"',
    'checkbox "Tea"|"Tea"|cell',
    'cell|"Rye"|cell|"Dark"|"Sour"',
  ]);
});
