import { expect, test } from 'vitest';
import { TooLarge, toJson } from '../../../../src/workers/script/to-json.ts';

const circular = {};
circular.self = circular;

test.each([
  ['no value', undefined, null],
  ['plain data', { a: [1, 'b', null], gone: undefined }, { a: [1, 'b', null] }],
  ['a date', new Date(0), '1970-01-01T00:00:00.000Z'],
  ['a URL', new URL('http://a.test/'), 'http://a.test/'],
  ['an error', [new TypeError('no')], [{ name: 'TypeError', message: 'no' }]],
])('%s becomes JSON', (_, value, expected) => {
  expect(JSON.parse(toJson(value))).toEqual(expected);
});

test.each([
  ['circular', circular],
  ['it is a bigint', 1n],
  ['"run" is a function', { run() {} }],
  ['"title" is a promise', { title: Promise.resolve() }],
  ['"0" is a Map or Set', [new Map([[1, 2]])]],
  ['it is a RegExp', /a/],
  ['Map Iterator', new Map().keys()],
])('what JSON would lose is refused: %s', (message, value) => {
  expect(() => toJson(value)).toThrow(message);
});

test('a small value that would become a huge text is refused', () => {
  expect(() => toJson(Array(1e4).fill('x'.repeat(1e6)))).toThrow(TooLarge);
});
