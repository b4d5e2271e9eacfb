import { describe, expect, test } from 'vitest';
import { changesBetween } from '../../../../../../src/workers/cdp/page/snapshot/changes.ts';
import { withUnreadFrames } from '../../../../../../src/workers/cdp/page/snapshot/match-lines.ts';
import { linesOf, print } from '../../../../../support/lines.js';

const changes = (before, after) => print(changesBetween(linesOf(...before), linesOf(...after)));

test('a page that is the same has no changes', () => {
  const page = ['"Hello" @1', 'e2 button "Go"'];
  expect(changes(page, page)).toEqual([]);
});

test("new and changed lines come in the page's order, and removed lines after them", () => {
  const before = ['"Old" @1', 'heading "One" @2', 'e3 textbox "Field"'];
  const after = ['heading "Two" @2', 'e4 button "OK"', 'e3 textbox "Field" value="x"'];
  expect(changes(before, after)).toEqual([
    '~ heading "Two"',
    '+ e4 button "OK"',
    '~ e3 textbox "Field" value="x"',
    '- "Old"',
  ]);
});

test('text that is drawn again in a new node is no change', () => {
  expect(changes(['"Same" @1'], ['"Same" @2'])).toEqual([]);
});

test('a further copy of the same text is a change', () => {
  expect(changes(['"Same" @1'], ['"Same" @2', '"Same" @3'])).toEqual(['+ "Same"']);
});

test('a control with a new ref is a change, although its words are the same', () => {
  expect(changes(['e1 button "Go"'], ['e2 button "Go"'])).toEqual(['+ e2 button "Go"', '- e1 button "Go"']);
});

test('a line of another document is never taken for the one with the same id', () => {
  const before = linesOf('e1 button "Go"');
  const after = before.map((line) => ({ ...line, documentId: 2 }));
  expect(changesBetween(before, after).map(({ mark }) => mark)).toEqual(['+', '-']);
});

test('a new dialog comes with its text, even if that was on the page before', () => {
  const after = ['e2 dialog', ' "Order 7" @1', ' e3 button "Cancel"', '"Footer" @4'];
  expect(changes(['"Order 7" @1', '"Footer" @4'], after)).toEqual([
    '+ e2 dialog',
    '+  "Order 7"',
    '+  e3 button "Cancel"',
  ]);
});

test('a line is not indented under ancestors that are not shown', () => {
  const form = ['e1 form', ' e2 group'];
  expect(changes(form, [...form, '  e3 button "Go"'])).toEqual(['+ e3 button "Go"']);
});

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const rows = (...ids) => ids.flatMap((id) => [`e${id} row`, ` "Row ${id}" @${id + 500}`]);

describe('a reorder', () => {
  test('names the one row that moved, and its new neighbour', () => {
    expect(changes(rows(1, 2, 3, 4), rows(2, 3, 4, 1))).toEqual(['~ e1 row "Row 1" moved after="Row 4"']);
  });

  test('to the top names the row that follows', () => {
    expect(changes(rows(1, 2, 3), rows(3, 1, 2))).toEqual(['~ e3 row "Row 3" moved before="Row 1"']);
  });

  test('into another container names it', () => {
    const [todo, done, card] = ['e1 list "To do"', 'e2 list "Done"', ' e3 listitem "Paint"'];
    expect(changes([todo, card, done], [todo, done, card])).toEqual(['~ e3 listitem "Paint" moved in="Done"']);
  });

  test('is found in text that was drawn anew', () => {
    const after = ['"C" @4', '"A" @5', '"B" @6'];
    expect(changes(['"A" @1', '"B" @2', '"C" @3'], after)).toEqual(['~ "C" moved before="A"']);
  });

  test('of many rows gives the start of the new order', () => {
    const told = changes(rows(...numbers(30)), rows(...numbers(30).reverse()));
    expect([told.length, told[0], told.at(-1)]).toEqual([
      11,
      '~ e30 row "Row 30" moved',
      '~ more 20 moved -- observe the page for their order',
    ]);
  });

  test("is not seen where a container's line has come around the same lines", () => {
    const after = ['e9 group', ' e1 button "A"', ' e2 button "B"'];
    expect(changes(['e1 button "A"', 'e2 button "B"'], after)).toEqual(['+ e9 group']);
  });
});

describe('a closed panel', () => {
  const panel = ['e90 dialog "Options"', ...numbers(40).map((id) => ` e${id} checkbox "Option ${id}"`)];

  test('is two lines', () => {
    expect(changes(panel, [])).toEqual(['- e90 dialog "Options"', '- more 40 lines -- through "Option 40"']);
  });

  test('also names a control that could be taken for one that stays', () => {
    const stays = 'e92 button "Save"';
    expect(changes([...panel, ' e91 button "Save"', stays], [stays]).at(-1)).toBe('-  e91 button "Save"');
  });
});

test('the lines of a frame that does not answer are not gone', () => {
  const before = linesOf('e1 iframe', ' e2 button "Pay"');
  const after = withUnreadFrames(before, linesOf('e1 iframe unreadable'));
  expect(print(changesBetween(before, after))).toEqual(['~ e1 iframe unreadable']);
});
