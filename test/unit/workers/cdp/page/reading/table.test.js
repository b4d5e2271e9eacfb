import { expect, test } from 'vitest';
import { block, heading, markdownOf, part, plainTextOf, row, table, td, th } from '../../../../../support/content.js';

const spanning = (columns, rows, cell) => ({ ...cell, span: [columns, rows] });
const at = (index, rowOrCell) => ({ ...rowOrCell, index });
const linesOf = (...rows) => markdownOf(table(...rows)).split('\n');

test('a table with no header gets an empty one, which Markdown requires', () => {
  expect(linesOf(row('a', 'b'))).toEqual(['|  |  |', '| --- | --- |', '| a | b |']);
});

test('several header rows are merged into one', () => {
  const headers = [row(spanning(1, 2, th('Area')), spanning(2, 1, th('Year'))), row(th('A'), th('B'))];
  expect(linesOf(...headers, row('North', '1', '2'))[0]).toBe('| Area | Year / A | Year / B |');
});

test('a header row may start with an empty plain cell', () => {
  expect(linesOf(row('', th('A')), row(th('x'), '1'))).toEqual(['|  | A |', '| --- | --- |', '| x | 1 |']);
});

test('a cell that spans rows is repeated in each', () => {
  expect(linesOf(row(spanning(1, 2, td('North')), '1'), row('2')).slice(2)).toEqual(['| North | 1 |', '| North | 2 |']);
});

test('a long cell that spans rows is written only once', () => {
  expect(linesOf(row(spanning(1, 2, td('x'.repeat(201))), '1'), row('2')).at(-1)).toBe('|  | 2 |');
});

test('a span ends with its row group', () => {
  const nextGroup = { ...row('c', 'd'), first: true };
  expect(linesOf(row(spanning(1, 0, td('a')), 'b'), nextGroup).at(-1)).toBe('| c | d |');
});

test('a span past the last column adds no columns', () => {
  expect(linesOf(row('a', 'b'), row(spanning(99, 1, td('Total')))).at(-1)).toBe('| Total |  |');
});

test('pipes and line breaks stay inside their cell', () => {
  expect(linesOf(row('', td('a|b', part('break')(), 'c'))).at(-1)).toBe('|  | a\\|b<br>c |');
});

test('a long table loses the columns that have nothing in them', () => {
  const rows = Array.from({ length: 4 }, () => row('a', '', ''));
  expect(linesOf(row(th('A'), th(), th('C')), ...rows).slice(0, 3)).toEqual(['| A | C |', '| --- | --- |', '| a |  |']);
});

test('a caption comes before the table', () => {
  expect(linesOf(block('Sales'), row('a', 'b')).slice(0, 3)).toEqual(['Sales', '', '|  |  |']);
});

test("a grid's rows and cells are ordered by their ARIA indexes, and the parts of a row are merged", () => {
  const pinned = block(at(3, row(at(1, td('c')))), at(2, row(at(2, td('b')))));
  const rest = block(at(2, row(at(1, td('a')))), at(3, row(at(2, td('d')))));
  expect(linesOf(pinned, rest).slice(2)).toEqual(['| a | b |', '| c | d |']);
});

test.for([
  ['one column', [row('a'), row('b')], 'a\n\nb'],
  ['a heading in a cell', [row(td(heading(2, 'Side')), 'Main')], '## Side\n\nMain'],
  ['a table in a cell', [row('Side', td(table(row(th('K')), row('v'))))], 'Side\n\n| K |\n| --- |\n| v |'],
])('a table with %s is taken for layout, and only its content is written', ([, rows, markdown]) => {
  expect(markdownOf(table(...rows))).toBe(markdown);
});

test('as text, cells are separated by tabs', () => {
  expect(plainTextOf(table(row(th('K'), th('V')), row('a', 'b')))).toBe('K\tV\na\tb');
});
