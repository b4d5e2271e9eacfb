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
