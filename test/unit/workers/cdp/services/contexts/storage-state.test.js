import { expect, test } from 'vitest';
import { parseState } from '../../../../../../src/workers/cdp/services/contexts/storage-state.ts';

/** A cookie as browser extensions export it. */
const EXPORTED = {
  name: 'a',
  value: '1',
  domain: '.Shop.test',
  expirationDate: 2e9,
  sameSite: 'no_restriction',
  hostOnly: false,
};
const cookiesOf = (cookie) => parseState(JSON.stringify([cookie]), 'f').cookies;

test("reads an extension's export", () => {
  expect(cookiesOf(EXPORTED)).toMatchObject([{ domain: '.shop.test', path: '/', expires: 2e9, sameSite: 'None' }]);
});

test("keeps a cookie's partition", () => {
  const partitionKey = { topLevelSite: 'https://a.test', hasCrossSiteAncestor: false };
  expect(cookiesOf({ ...EXPORTED, partitionKey })).toMatchObject([{ partitionKey }]);
});

test('refuses an expiry in milliseconds', () => {
  expect(() => cookiesOf({ ...EXPORTED, expires: 2e12 })).toThrow('cookies.0.expires: must be a number of seconds');
});

test('refuses a file that is not JSON, without quoting it', () => {
  expect(() => parseState('{\n"cookies": ["private",]}', 'f')).toThrow(
    /^\[BAD_ARGUMENT\] path: "f" is not JSON(?!.*private)/,
  );
});

test('refuses JSON of another kind', () => {
  expect(() => parseState('{"name": "package"}', 'f')).toThrow('has neither cookies nor origins');
});

test("reads Selenium's names, an expiry of 0 as none, and hostOnly", () => {
  const cookie = { name: 'a', value: '1', domain: 'shop.test' };
  expect(cookiesOf({ ...cookie, expiry: 5, isSecure: true, isHttpOnly: true })).toMatchObject([
    { expires: 5, secure: true, httpOnly: true },
  ]);
  expect(cookiesOf({ ...cookie, expires: 0, hostOnly: false })).toMatchObject([
    { expires: undefined, domain: '.shop.test' },
  ]);
  expect(() => cookiesOf({ ...cookie, domain: 'https://shop.test/' })).toThrow('cookies.0.domain: must be a host');
});

test('names the parts of a file that are not loaded', () => {
  const origins = [{ origin: 'https://a.test', indexedDB: [{}], opfs: [], sessionStorage: [{}] }];
  const text = JSON.stringify({ origins, localStorage: { a: '1' } });
  expect(parseState(text, 'f').skipped).toEqual(['localStorage', 'indexedDB', 'sessionStorage']);
});
