import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge } from '../../../../src/core/logins/merge.ts';
import { withChanges } from '../../../../src/core/logins/site-data.ts';

const mapOf = (object) => new Map(Object.entries(object));

function merged(before, preferred, other) {
  const sides = [preferred, other].map((now) => ({ before: mapOf(before), now: mapOf(now) }));
  return merge(...sides).map((changes, index) => Object.fromEntries(withChanges(sides[index].now, changes)));
}

test.for([
  [
    "each side gets the other's changes",
    { a: '0', b: '0' },
    { a: '1', b: '0' },
    { a: '0', c: '2' },
    { a: '1', c: '2' },
  ],
  ['the preferred side wins a conflict', { a: '0' }, { a: '1' }, { a: '2' }, { a: '1' }],
  ["a new value wins over the preferred side's deletion", { a: '0' }, {}, { a: '2' }, { a: '2' }],
  ['an empty value is no deletion', { a: '0' }, { a: '' }, {}, { a: '' }],
])('%s', ([, before, preferred, other, result]) => {
  expect(merged(before, preferred, other)).toEqual([result, result]);
});

test('a difference that neither side has made since the last merge stays', () => {
  const side = (value) => ({ before: mapOf({ a: value }), now: mapOf({ a: value }) });
  expect(merge(side('1'), side('2'))).toEqual([[], []]);
});

test('both sides end the same, and a key that only one side changed has that change', () => {
  const data = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('', '1', '2'));
  const holds = (before, preferred, other) => {
    const [first, second] = merged(before, preferred, other);
    expect(first).toEqual(second);
    for (const key of ['a', 'b', 'c']) {
      if (preferred[key] === before[key]) expect(first[key]).toBe(other[key]);
      if (other[key] === before[key]) expect(first[key]).toBe(preferred[key]);
    }
  };
  fc.assert(fc.property(data, data, data, holds), { seed: 1, numRuns: 500 });
});
