import { samePage, segments } from './address.ts';
import type { DocumentResponse, Field, Measurement } from './measurement.ts';

const LOGIN_SEGMENTS = ['login', 'signin', 'sign-in', 'sso'];
/** `auth` is weaker evidence than the others, because it is just as often a chapter of a manual. */
const SEGMENTS = [...LOGIN_SEGMENTS, 'auth'];

const PROMPTING_SCHEME = /(^|[,\n])\s*(basic|digest|ntlm|negotiate)(\s|,|$)/i;
const SIGN_IN_TOKEN = /\b(username|current-password|one-time-code|webauthn)\b/;
const CODE_NAME = /\b(t?otp|2fa|mfa|passcode|(one time|verification|authentication) (code|password))\b/;
const ACCOUNT_NAME = /\b(user|username|userid|login|loginfmt|identifier|account|e ?mail|phone|code)\b/;
const OTHER_PURPOSE = /subscri|newsletter|mailing list/i;
const SIGN_IN_WORDS = /\b(sign|log)[ -]?(in|on)\b/i;
const STEP_WORDS = /\b(next|continue|verify)\b/i;

type Visit = Pick<Measurement, 'url' | 'from'>;

/**
 * How strongly a page's URL, and any redirect to it, suggest a sign-in. A sign-in field is always a wall if that is
 * `likely`. If it is `possible`, the field is a wall only on a page with nothing else to read.
 */
export type LoginOdds = 'likely' | 'possible' | 'none';

export function loginOdds({ url, from }: Visit): LoginOdds {
  const redirected = !samePage(from, url);
  if (!onSignInPath(url)) return redirected ? 'possible' : 'none';
  return redirected || LOGIN_SEGMENTS.includes(segments(url).at(-1) ?? '') ? 'likely' : 'possible';
}

export function onSignInPath(url: string): boolean {
  return segments(url).some((segment) => SEGMENTS.includes(segment));
}

/** Whether Chrome shows a password prompt for a response. It does not for an API's `Bearer` refusal. */
export function promptsForPassword(response: DocumentResponse | undefined): boolean {
  if (response?.status === 401) return PROMPTING_SCHEME.test(response.headers['www-authenticate'] ?? '');
  return response?.status === 407 && PROMPTING_SCHEME.test(response.headers['proxy-authenticate'] ?? '');
}

export function asksToSignIn(page: Measurement, odds = loginOdds(page)): boolean {
  if (odds === 'none' || (odds === 'possible' && page.readable)) return false;
  return page.fields.some((field) => isSignInField(field, page));
}

function isSignInField(field: Field, { url, title, heading, readable }: Measurement): boolean {
  const onPath = onSignInPath(url);
  // A form with two password fields changes a password, and settings pages are often reached by a redirect.
  if (field.passwords > 1 && !onPath) return false;
  const names = words(field.names);
  if (field.type === 'password' || SIGN_IN_TOKEN.test(field.autocomplete) || CODE_NAME.test(names)) return true;

  // An email field alone may be the first step of a sign-in, or a newsletter's box. The text around it decides.
  if (field.type !== 'email' && !ACCOUNT_NAME.test(names)) return false;
  if (/\bsearch\b/.test(names) || OTHER_PURPOSE.test(`${names} ${field.form}`)) return false;
  if (SIGN_IN_WORDS.test(field.form) || (onPath && STEP_WORDS.test(field.form))) return true;
  if (readable) return false;
  return SIGN_IN_WORDS.test(`${title} ${heading}`) || segments(url).some((each) => LOGIN_SEGMENTS.includes(each));
}

/** Splits identifiers into words: `userEmail` and `user_email` both become `user email`. */
function words(names: string): string {
  return names
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase();
}
