import { codedError, ignoreCodes } from '../fault.ts';
import { addressOf } from '../page/address.ts';
import type { Variables } from '../settings.ts';
import { quote } from '../text.ts';

export interface Secret {
  name: string;
  /** The only origin into which the value may be typed. */
  origin: string;
  value: string;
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

export function valueProblem({ length }: string): string | undefined {
  return length < LENGTH.least || length > LENGTH.most
    ? `a secret has ${LENGTH.least} to ${LENGTH.most} characters`
    : undefined;
}

export const ORIGIN_RULE = 'give one exact origin, such as https://example.com';

/** The origin of a host name or URL that a person gave, or `undefined` if it is not exactly one http(s) origin. */
export function originOf(given: string): string | undefined {
  try {
    const { origin } = addressOf(given);
    return /^https?:\/\/[^*,%]+$/.test(origin) && !/\s|,http/.test(given.trim()) ? origin : undefined;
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
    const problem = nameProblem(name) ?? valueProblem(value);
    if (problem) throw refuse(`${quote(variable)} cannot be used`, problem);
    const given = variables[`${variable}_ORIGIN`]?.trim();
    const origin = given && originOf(given);
    if (!origin) throw refuse(`${variable}_ORIGIN ${given ? `cannot be ${quote(given)}` : 'is not set'}`, ORIGIN_RULE);
    return [{ name, origin, value }];
  });
}
