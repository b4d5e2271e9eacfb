import { TOTP } from 'otpauth';

export const ALGORITHMS = ['SHA1', 'SHA256', 'SHA512'] as const;

/** How a seed becomes a one-time code, by RFC 6238. `period` is in seconds. */
export interface Totp {
  algorithm: (typeof ALGORITHMS)[number];
  digits: number;
  period: number;
}

/** A seed in base32 with its parameters, or the rule that it breaks. A rule never quotes the seed. */
export type Seed = { value: string; totp: Totp } | { problem: string };

/** 80 bits, the shortest seed that sites give out. */
const MIN_SEED_LENGTH = 16;
/** A code must still be valid when the form is sent. */
const MIN_LIFE_MS = 3000;

export function isOtpauthAddress(text: string): boolean {
  return /^["']?otpauth(-migration)?:/i.test(text.trim());
}

/** Reads a seed as sites show it: base32 in any case and grouping, or the `otpauth://` address of a QR code. */
export function parseSeed(given: string): Seed {
  const text = given.trim().replace(/^(["'])(.*)\1$/s, '$2');
  if (!isOtpauthAddress(text)) return seedOf(new Map([['secret', text]]));
  if (/^otpauth-migration:/i.test(text))
    return { problem: "that is an authenticator's export; give one account's own seed" };
  if (!/^otpauth:\/\/totp\/[^?\n]*\?.*$/i.test(text))
    return { problem: 'only one otpauth://totp/ address can be used, since codes are made from the time' };
  // An address that was copied from a page's source still has its HTML escapes.
  const query = new URLSearchParams(text.slice(text.indexOf('?')).replaceAll('&amp;', '&'));
  return seedOf(new Map([...query].map(([name, value]) => [name.toLowerCase(), value])));
}

/** The code to type at the time `now`. If the present one is about to expire, it is the next, after `waitMs`. */
export function codeFor(seed: string, totp: Totp, now: number): { code: string; waitMs: number } {
  const periodMs = totp.period * 1000;
  const left = periodMs - (now % periodMs);
  const waitMs = left < Math.min(MIN_LIFE_MS, periodMs / 2) ? left : 0;
  return { code: new TOTP({ ...totp, secret: seed }).generate({ timestamp: now + waitMs }), waitMs };
}

function seedOf(parameters: Map<string, string>): Seed {
  const value = (parameters.get('secret') ?? '').replace(/[\s-]/g, '').replace(/=+$/, '').toUpperCase();
  if (/^\d{6,8}$/.test(value))
    return { problem: 'that is one code; give the seed that the site shows beside its QR code' };
  if (!/^[A-Z2-7]*$/.test(value) || value.length < MIN_SEED_LENGTH)
    return { problem: `a seed has ${MIN_SEED_LENGTH} or more of the letters A to Z and the digits 2 to 7` };
  const named = (parameters.get('algorithm') ?? 'SHA1').replace('-', '').toUpperCase();
  const algorithm = ALGORITHMS.find((each) => each === named);
  const [digits, period] = [parameters.get('digits') ?? '6', parameters.get('period') ?? '30'];
  if (!algorithm) return { problem: `the algorithm must be one of ${ALGORITHMS.join(', ')}` };
  if (!/^[678]$/.test(digits) || parameters.has('encoder')) return { problem: 'a code must have 6 to 8 digits' };
  if (!/^[1-9]\d{0,3}$/.test(period)) return { problem: 'the period must be 1 to 9999 seconds' };
  return { value, totp: { algorithm, digits: Number(digits), period: Number(period) } };
}
