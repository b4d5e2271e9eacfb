import { expect, test } from 'vitest';
import { changesBetween } from '../../../../../../src/workers/cdp/page/snapshot/changes.ts';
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
