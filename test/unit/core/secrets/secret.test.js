import { expect, test } from 'vitest';
import { originOf, secretsIn } from '../../../../src/core/secrets/secret.ts';

test.for([
  ['https://shop.test', 'https://shop.test'],
  [' HTTPS://Shop.Test:443/ ', 'https://shop.test'],
  ['shop.test', 'https://shop.test'],
  ['https://shop.test/login?x=1', 'https://shop.test'],
  ['localhost:3000', 'http://localhost:3000'],
])('%j means the origin %s', ([typed, origin]) => expect(originOf(typed)).toBe(origin));

test.for([
  '*.shop.test',
  'file:///tmp',
  'a.test, b.test',
  'https://a.test/,https://b.test',
  '',
  '"https://a.test"',
  'https//a.test',
])('%j is not one exact origin', (typed) => expect(originOf(typed)).toBeUndefined());

test('a secret in the environment is refused if it has no origin', () => {
  expect(() => secretsIn({ PILLION_SECRET_A: 'hunter22' })).toThrow(
    /^\[BAD_SETTING\] PILLION_SECRET_A_ORIGIN is not set/,
  );
});
