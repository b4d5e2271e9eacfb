import { expect, test } from 'vitest';
import { secretsIn } from '../../../../src/core/secrets/secret.ts';
import { codeFor, parseSeed } from '../../../../src/core/secrets/totp.ts';

const SEED = 'JBSWY3DPEHPK3PXP';
const USUAL = { algorithm: 'SHA1', digits: 6, period: 30 };
/** The digits 1 to 0 in base32. The seeds of RFC 6238 repeat them. */
const TEN = 'GEZDGNBVGY3TQOJQ';

test.for([
  ['SHA1', TEN.repeat(2), '89005924'],
  ['SHA256', `${TEN.repeat(3)}GEZA`, '91819424'],
  ['SHA512', `${TEN.repeat(6)}GEZDGNA`, '93441116'],
])("gives RFC 6238's code for %s", ([algorithm, seed, code]) => {
  const { value, totp } = parseSeed(`otpauth://totp/a?secret=${seed}&digits=8&algorithm=${algorithm}`);
  expect(codeFor(value, totp, 1_234_567_890_000)).toEqual({ code, waitMs: 0 });
});

test('waits for the next code if the present one is about to expire', () => {
  expect(codeFor(SEED, USUAL, 59_000)).toEqual({ code: codeFor(SEED, USUAL, 60_000).code, waitMs: 1000 });
});

test.for([
  'jbsw y3dp ehpk 3pxp',
  ' JBSW-Y3DP-EHPK-3PXP==== ',
  'JBSW\u00a0Y3DP\u00a0EHPK\u00a03PXP',
  `"otpauth://totp/Shop:a%40shop.test?secret=${SEED}&issuer=Shop"`,
  `OTPAUTH://TOTP/My Shop #2?Secret=${SEED.toLowerCase()}%3D&algorithm=sha-1`,
])('reads the seed in %j', (given) => expect(parseSeed(given)).toEqual({ value: SEED, totp: USUAL }));

test("reads the parameters of an address that was copied from a page's source", () => {
  const { totp } = parseSeed(`otpauth://totp/a?secret=${SEED}&amp;digits=8&amp;period=60`);
  expect(totp).toEqual({ ...USUAL, digits: 8, period: 60 });
});

test.for([
  ['123 456', 'one code'],
  ['JBSWY3DP', '16 or more'],
  [`${SEED}01`, 'digits 2 to 7'],
  [`otpauth://hotp/a?secret=${SEED}&counter=1`, 'otpauth://totp/'],
  ['otpauth-migration://offline?data=abc', 'export'],
  ['otpauth://totp/a?issuer=Shop', '16 or more'],
  [`otpauth://totp/a?secret=${SEED}&algorithm=MD5`, 'algorithm'],
  [`otpauth://totp/a?secret=${SEED}&encoder=steam`, '6 to 8 digits'],
  [`otpauth://totp/a?secret=${SEED}&period=0`, 'period'],
])('refuses %j, and names the cause', ([given, cause]) => expect(parseSeed(given).problem).toContain(cause));

test('an address in the environment is a seed, and anything else a password', () => {
  const read = (value) => secretsIn({ PILLION_SECRET_A: value, PILLION_SECRET_A_ORIGIN: 'shop.test' })[0];
  expect(read(`otpauth://totp/a?secret=${SEED}`)).toMatchObject({ value: SEED, totp: USUAL });
  expect(read(SEED).totp).toBeUndefined();
  expect(() => read(`otpauth://hotp/a?secret=${SEED}`)).toThrow(/^\[BAD_SETTING\](?!.*JBSW)/);
});
