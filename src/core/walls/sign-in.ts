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
/** A form's text begins with its buttons' captions. */
const SIGN_UP_START = /^\W*(sign[ -]?up|register|create|join|save|add|update|change)\b/i;
/** Besides a user name and a password, a sign-in may ask for a server and a code. */
const MAX_SIGN_IN_FIELDS = 4;

type Visit = Pick<Measurement, 'url' | 'from'>;

/**
 * How strongly a page's URL, and any redirect to it, suggest a sign-in. A sign-in field is always a wall if that is
 * `likely`. If it is `possible`, the field is a wall only on a page with nothing else to read. With `none`, the
 * page must be a sign-in form and nothing more.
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
  if (odds === 'none') return isOnlySignInForm(page);
  if (odds === 'possible' && page.readable) return false;
  return page.fields.some((field) => isSignInField(field, page));
}

/** A password field alone may be for a key or a new account, so it takes a user name beside it, or the words of a sign-in. */
function isOnlySignInForm({ bare, fields, title, heading }: Measurement): boolean {
  const [password, ...others] = fields.filter(({ type }) => type === 'password');
  if (!bare || others.length > 0 || fields.length > MAX_SIGN_IN_FIELDS) return false;
  const saysSo = ({ form }: Field) => SIGN_IN_WORDS.test(`${form} ${title} ${heading}`) && !OTHER_PURPOSE.test(form);
  const accounts = fields.filter((field) => field.type !== 'password' && namesAccount(field));
  if (!password) return fields.length === 1 && accounts.some(saysSo);
  if (/\bnew-password\b/.test(password.autocomplete) || SIGN_UP_START.test(password.form)) return false;
  return (
    saysSo(password) || (fields.length === 2 && (accounts.length === 1 || SIGN_IN_TOKEN.test(password.autocomplete)))
  );
}

function namesAccount({ type, autocomplete, names }: Field): boolean {
  if (/\bsearch\b/.test(words(names))) return false;
  return type === 'email' || /\busername\b/.test(autocomplete) || ACCOUNT_NAME.test(words(names));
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
