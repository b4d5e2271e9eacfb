import { expect, test } from 'vitest';
import { withoutLargeStrings } from '../../../../src/workers/bridge/without-large-strings.ts';

const shrunk = (value) => JSON.parse(withoutLargeStrings(Buffer.from(JSON.stringify(value))));

test('empties a large body, whatever quotes it holds, and keeps all else', () => {
  const request = { url: 'https://shop.test/"\\', entries: [{ bytes: 'small' }], frameId: 'F' };
  expect(shrunk({ postData: '"\\'.repeat(3e6), request })).toEqual({ postData: '', request });
});

test('bounds a body of many middling parts', () => {
  const { parts, last } = shrunk({ parts: Array(10).fill('x'.repeat(2e6)), last: 'kept' });
  expect([parts.filter(Boolean).length, last]).toEqual([3, 'kept']);
});
