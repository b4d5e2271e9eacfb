import { expect, test } from 'vitest';
import { missesOf } from '../../apps/oracle/match.js';
import { linesOf } from '../../apps/oracle/report-lines.js';

const text = (words, more) => ({ kind: 'text', text: words, ...more });
const missed = (facts, ...body) =>
  missesOf(facts, linesOf(['tab t1 "Unread" "http://app.test/"', 'page', ...body].join('\n'))).map((fact) => fact.text);

test('a fact must be in the report as often as it is on the page', () => {
  expect(missed([text('edit'), text('edit'), text('edit')], 'e1 link "Edit"', '"Edit"')).toEqual(['edit']);
});

test('a sign or a number is not found in a part of something else', () => {
  expect(missed([text('+'), text('3')], '"C++ 13"', '"3.5 + tax"', 'e3 link "Page 3"')).toEqual(['+', '3']);
});

test('neither the head, a role nor a class holds a fact', () => {
  const facts = [text('unread'), text('button'), { kind: 'icon', text: 'trash' }];
  expect(missed(facts, 'e1 button class="trash"')).toEqual(['unread', 'button', 'trash']);
});

test('a fact is found inside a longer string beside its neighbour on the page', () => {
  const facts = [text('3', { after: [{ text: 'commits' }] }), text('commits', { before: [{ text: '3' }] })];
  expect(missed(facts, 'e1 link "3 Commits"')).toEqual([]);
});

test.each([
  [true, []],
  [false, ['1', '2']],
])('numbers may run together only if they touch on the page: %s', (touches, misses) => {
  const facts = [text('1', { after: [{ text: '2', touches }] }), text('2', { before: [{ text: '1', touches }] })];
  expect(missed(facts, '"12"')).toEqual(misses);
});

test('the same characters do not stand for two facts', () => {
  const facts = [text('add a new row'), text('a new row')];
  expect(missed(facts, '"Add a new row"')).toEqual(['a new row']);
});

test("a state or a value must be on its own element's line", () => {
  const facts = [
    { kind: 'state', text: 'checked', of: 'email' },
    { kind: 'state', text: 'checked', of: 'post' },
    { kind: 'value', text: 'ann', of: 'name' },
  ];
  const body = ['e1 checkbox "Email" checked', 'e2 checkbox "Post"', 'e3 textbox "Town" value="Ann"'];
  expect(missed(facts, ...body)).toEqual(['checked', 'ann']);
});
