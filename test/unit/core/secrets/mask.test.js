import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskJson, maskOf } from '../../../../src/core/secrets/mask.ts';
import { clip } from '../../../../src/core/text.ts';
import { escapeWords } from '../../../../src/workers/cdp/page/reading/escape.ts';

const maskFor = (value) => maskOf([{ value, label: '[secret:X]' }]);
const base64 = (text) => Buffer.from(text).toString('base64');
const form = (text) => new URLSearchParams({ a: text }).toString().slice(2);
const encodings = {
  plain: (text) => text,
  percent: encodeURIComponent,
  'percent twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  form,
  'a form in an address': (text) => form(form(text)),
  'a form in an address in an address': (text) => form(form(form(text))),
  'json in a form in an address': (text) => form(form(JSON.stringify(text).slice(1, -1))),
  'base64 in a form in an address': (text) => form(form(base64(text).replace(/=+$/, ''))),
  json: (text) => JSON.stringify(text).slice(1, -1),
  'json twice': (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
  'json in an address': (text) => encodeURIComponent(JSON.stringify(text).slice(1, -1)),
  markdown: (text) => escapeWords(text, true),
  html: (text) => text.replace(/[&<>"]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[sign]};`),
  base64: (text) => base64(text).replace(/=+$/, ''),
  base64url: (text) => Buffer.from(text).toString('base64url'),
  hex: (text) => Buffer.from(text).toString('hex'),
};
const unit = fc.constantFrom(...'abzAQ019 "\\&<%+/_*[é€😀');
const values = fc.string({ unit, minLength: 8, maxLength: 40 }).map((middle) => `k${middle}7`);

test.for(Object.keys(encodings))('masks a value that is encoded as %s', (name) => {
  const check = (value) => void expect(maskFor(value)(`-${encodings[name](value)}-`)).toMatch(/^-\[secret:X\].?-$/);
  fc.assert(fc.property(values, check), { seed: 6, numRuns: 40 });
});

test.for(['a', 'ab', 'abc'])('masks a value that follows %j inside one base64 text', (user) => {
  const masked = maskFor('correct horse battery')(base64(`${user}:correct horse battery!`));
  expect(masked).toMatch(/^.{2,6}\[secret:X\].{0,5}$/);
});

test('masks the parts of a value on either side of a cut', () => {
  const mask = maskFor('correct horse battery');
  const start = 'x'.repeat(30);
  expect(mask(clip(`${start}correct horse battery and on`, 52))).toBe(`${start}[secret:X]… (17 more)`);
  expect(mask('?next=a%3Dcorrect%2Bhorse%2Bb…')).toBe('?next=a%3D[secret:X]…');
  expect(mask('correct…battery')).toBe('[secret:X]…[secret:X]');
});

test('does not mask a short value inside a ref or a longer number', () => {
  expect(maskFor('1234')('e1234 51234 pin%3D1234 "1234"')).toBe('e1234 51234 pin%3D[secret:X] "[secret:X]"');
});

test('masks a short value in an address in an address, and one that a page in windows-1252 sent', () => {
  expect(maskFor('1234')('pin%253D1234')).toBe('pin%253D[secret:X]');
  expect(maskFor('café crème')('a=caf%E9+cr%E8me')).toBe('a=[secret:X]');
});

test('keeps JSON valid when it masks a number or part of a string', () => {
  const masked = maskJson('{"a":1234,"b":[5,"x\\n1234"]}', maskFor('1234'));
  expect(JSON.parse(masked)).toEqual({ a: '[secret:X]', b: [5, 'x\n[secret:X]'] });
});

test('does not mask its own label when it is applied twice', () => {
  const mask = maskFor('secret');
  expect(mask(mask('a secret'))).toBe('a [secret:X]');
});

test('masks a value of the greatest length that is allowed', () => {
  const long = '€"'.repeat(500);
  expect(maskFor(long)(encodeURIComponent(long))).toBe('[secret:X]');
});
