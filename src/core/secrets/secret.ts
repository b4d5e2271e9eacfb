import { codedError, ignoreCodes } from '../fault.ts';
import { addressOf } from '../page/address.ts';
import type { Variables } from '../settings.ts';
import { quote } from '../text.ts';
import { isOtpauthAddress, parseSeed, type Totp } from './totp.ts';

export interface Secret {
  name: string;
  /** The only origin into which the value may be typed. */
  origin: string;
  value: string;
  /** The value is a seed, and what is typed is its current code. */
  totp?: Totp;
}

export const SECRET_PREFIX = 'PILLION_SECRET_';
/** A shorter value could not be masked without garbling replies, and a longer one would not fit Windows' keyring. */
const LENGTH = { least: 3, most: 1000 };

/** `shop-login` and `SHOP_LOGIN` are one name, because an environment variable's name cannot tell them apart. */
export function keyOf(name: string): string {
  return name.trim().toUpperCase().replace(/[.-]/g, '_');
}

export function nameProblem(name: string): string | undefined {
  if (!/^\w[\w.-]{0,63}$/.test(name)) return 'use up to 64 letters, digits, dots, dashes and underscores';
  return keyOf(name).endsWith('_ORIGIN') ? 'use a name that does not end in ORIGIN' : undefined;
}

/** What to store for a text that a person gave, or the rule that it breaks. An `otpauth:` address is always a seed. */
export function parseValue(text: string, isSeed = false): Pick<Secret, 'value' | 'totp'> | { problem: string } {
  if (text.length < LENGTH.least || text.length > LENGTH.most)
    return { problem: `a secret has ${LENGTH.least} to ${LENGTH.most} characters` };
  return isSeed || isOtpauthAddress(text) ? parseSeed(text) : { value: text };
}

export const ORIGIN_RULE = 'give one exact origin, such as https://example.com';

/** The origin of a host name or URL that a person gave, or `undefined` if it is not exactly one http(s) origin. */
export function originOf(given: string): string | undefined {
  try {
    const { origin } = addressOf(given);
    // Quotes and a scheme without its colon would pass as a host's name.
    const malformed = /\s|,http|["'‘’“”]|^https?\/|^https?:\/\/https?\b[:/]/i.test(given.trim());
    return /^https?:\/\/[^*,%]+$/.test(origin) && !malformed ? origin : undefined;
  } catch (error) {
    return ignoreCodes('BAD_ARGUMENT', 'REFUSED')(error);
  }
}

/** Reads the secrets from environment variables. Its errors never quote a value. */
export function secretsIn(variables: Variables): Secret[] {
  const refuse = (what: string, next: string) => codedError('BAD_SETTING', what, next);
  return Object.entries(variables).flatMap(([variable, value]) => {
    if (!variable.startsWith(SECRET_PREFIX) || variable.endsWith('_ORIGIN') || !value) return [];
    const name = variable.slice(SECRET_PREFIX.length);
    const problem = nameProblem(name);
    const parsed = problem ? { problem } : parseValue(value);
    if ('problem' in parsed) throw refuse(`${quote(variable)} cannot be used`, parsed.problem);
    const given = variables[`${variable}_ORIGIN`]?.trim();
    const origin = given && originOf(given);
    if (!origin) throw refuse(`${variable}_ORIGIN ${given ? `cannot be ${quote(given)}` : 'is not set'}`, ORIGIN_RULE);
    return [{ name, origin, ...parsed }];
  });
}
