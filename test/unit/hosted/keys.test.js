import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Keys } from '../../../src/hosted/keys.ts';

const [ann, bob] = [1, 2].map(() => randomBytes(32).toString('hex'));

test.for([
  ['with quotes and a last comma', ` "${ann}", '${bob}',`],
  ['with a byte order mark and Windows line ends', `\ufeff${ann}\r\n${bob}\r\n`],
])('keys are read %s', ([, saved]) => {
  expect(new Keys(saved).tenants).toEqual(new Keys(`${ann},${bob}`).tenants);
});

test('the key in deploy/sample.env is refused, though it is long enough', () => {
  const file = new URL('../../../deploy/sample.env', import.meta.url);
  const [, sample] = /^PILLION_API_KEYS=(.+)/m.exec(fs.readFileSync(file, 'utf8'));
  expect(sample.length).toBeGreaterThan(32);
  expect(() => new Keys(sample)).toThrow(/key 1 .* placeholder/);
});

test.for([
  ['an empty list', ' , ', /is not set/],
  ['a key with a letter outside ASCII', `${ann}é`, /outside ASCII/],
  ['a short key, which is named by its position alone,', `${ann},${'x'.repeat(31)}`, /^[^x]*key 2 [^x]* 31 characters/],
])('%s is refused', ([, saved, error]) => {
  expect(() => new Keys(saved)).toThrow(error);
});
