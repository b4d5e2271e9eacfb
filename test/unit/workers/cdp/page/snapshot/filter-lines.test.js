import { expect, test } from 'vitest';
import {
  around,
  inViewport,
  MATCHES_AT_ONCE,
  matching,
  modalFirst,
} from '../../../../../../src/workers/cdp/page/snapshot/filter-lines.ts';
import { linesOf, print } from '../../../../../support/lines.js';

const TABLE = linesOf(
  'table',
  ' row #item',
  '  "Tea"',
  '  e1 button "Edit"',
  ' row #item',
  '  "Rye" #inView',
  '  e2 button "Edit"',
);
const RYE_ROW = ['table', ' row', '  "Rye"', '  e2 button "Edit"'];

test('the topmost modal comes first, without its indentation', () => {
  const lines = linesOf('e1 dialog "Below" #modal', 'main', ' e2 dialog "Top" #modal', '  e3 button "OK"', ' "After"');
  expect(print(modalFirst(lines).map((line) => ({ line })))).toEqual([
    'e2 dialog "Top"',
    ' e3 button "OK"',
    'e1 dialog "Below"',
    'main',
    ' "After"',
  ]);
});

test('the viewport has the lines that are on screen, and their ancestors', () => {
  expect(print(inViewport(TABLE))).toEqual(['table', ' row', '  "Rye"']);
});

test('a line in a row comes with the whole row', () => {
  expect(print(around(TABLE, 6))).toEqual(RYE_ROW);
});

test('a line outside any row comes with its two neighbours', () => {
  expect(print(around(linesOf('"a"', '"b"', 'e1 button "Go"', '"c"', '"d"'), 2))).toEqual([
    '"b"',
    'e1 button "Go"',
    '"c"',
  ]);
});

test('a query gives the best row first, and does not repeat the table for the next', () => {
  expect(print(matching(TABLE, 'edit rye', 0).shown)).toEqual([...RYE_ROW, ' row', '  "Tea"', '  e1 button "Edit"']);
});

test('an offset continues the matches of a query', () => {
  const rows = Array.from({ length: MATCHES_AT_ONCE + 1 }, (_, n) => `e${n + 1} listitem "Order" #item`);
  const { shown, total } = matching(linesOf(...rows.flatMap((row) => [row, ' "Paid"'])), 'order', MATCHES_AT_ONCE);
  expect([total, print(shown)]).toEqual([rows.length, [`e${rows.length} listitem "Order"`, ' "Paid"']]);
});
