import { expect, test } from 'vitest';
import { UnblockDetector } from '../../../../../../src/workers/cdp/services/walls/unblock-detector.ts';
import { HOME, PASSWORD, page } from '../../../../../support/wall-measurements.js';

const challenge = { page: page({ ids: ['px-captcha'] }) };
const login = { page: page({ url: `${HOME}login`, fields: [PASSWORD] }) };
const clear = { page: page() };
const unchecked = {};
const times = (count, check) => Array(count).fill(check);

/** The verdict after these checks, a second apart. */
function after(...checks) {
  const detector = new UnblockDetector({ asked: [HOME], redirected: [] });
  return checks
    .flat()
    .map((check, index) => detector.see({ busy: false, moves: 0, at: index * 1000, ...check }))
    .at(-1);
}

test('a wall has gone once the page has stayed clear', () => {
  expect(after(challenge, times(2, clear))).toBe('waiting');
  expect(after(challenge, times(3, clear))).toBe('gone');
});

test.each([
  ['the wall', challenge],
  ['a failed check', unchecked],
  ['a navigation', { ...clear, moves: 1 }],
])('the count starts again after %s', (_, check) => {
  expect(after(challenge, times(3, clear), check, times(2, clear))).toBe('waiting');
});

test('a busy page is waited for, but not for ever', () => {
  expect(after(challenge, times(5, { ...clear, busy: true }))).toBe('waiting');
  expect(after(challenge, times(7, { ...clear, busy: true }))).toBe('gone');
});

test('there must have been a wall, which may come while the page is settling', () => {
  expect(after(times(3, clear))).toBe('never');
  expect(after(unchecked, clear, challenge, times(3, clear))).toBe('gone');
});

test.each([
  ['another site', { url: 'https://news.example/' }, 'waiting'],
  ['a page that a link leads to', { url: `${HOME}privacy` }, 'waiting'],
  ['an error', { response: { status: 403, headers: {} } }, 'waiting'],
  ['a page that it redirects to', { url: `${HOME}start`, from: `${HOME}solved` }, 'gone'],
])('from a challenge to %s', (_, more, verdict) => {
  expect(after(challenge, times(3, { page: page(more) }))).toBe(verdict);
});

test('a wall that was left before the first check counts', () => {
  const detector = new UnblockDetector({ asked: [HOME], redirected: [] });
  detector.meet(challenge.page);
  expect([0, 2000].map((at) => detector.see({ ...clear, busy: false, moves: 1, at }))).toEqual(['waiting', 'gone']);
});

test('a login behind a captcha is remembered', () => {
  const both = { page: { ...login.page, ids: ['px-captcha'] } };
  expect(after(both, times(3, { page: page({ url: both.page.url }) }))).toBe('waiting');
});
