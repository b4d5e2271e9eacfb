import { hasPath, isOn, parameter } from './address.ts';
import type { Blocked } from './blocked.ts';
import type { Measurement } from './measurement.ts';
import { asksToSignIn, promptsForPassword } from './sign-in.ts';

/** A row of the table of walls. The row matches if any one of its marks is found. */
export interface Wall extends Pick<Blocked, 'name' | 'kind'> {
  /** A response header of the main document, and the values that indicate the wall. */
  header?: [name: string, ...values: string[]];
  /** The ids of elements that indicate the wall when visible. */
  ids?: string[];
  /** Matches a frame that indicates the wall when visible. */
  frame?: (url: URL, name?: string) => boolean;
  /** The name of the field that the captcha fills once it is solved, after which its frame is no longer a wall. */
  answer?: string;
  /** A pattern for the title or first heading, and a test that the page's source must pass as well. */
  titled?: [title: RegExp, source: (source: NonNullable<Measurement['source']>) => boolean];
  page?: (page: Measurement) => boolean;
}

const isDataDome = (url: URL) => isOn(url, 'captcha-delivery.com');
const isHcaptcha = (url: URL, part: string) => isOn(url, 'hcaptcha.com') && parameter(url, 'frame') === part;
const isRecaptcha = (url: URL, part: string) =>
  hasPath(url, `recaptcha/api2/${part}`) || hasPath(url, `recaptcha/enterprise/${part}`);

/** The first row that matches is reported: a ban before a challenge, and a challenge before the login behind it. */
export const WALLS: readonly Wall[] = [
  { name: 'datadome', kind: 'denied', frame: (url) => isDataDome(url) && parameter(url, 't') === 'bv' },
  {
    name: 'akamai',
    kind: 'denied',
    titled: [/^access denied$/i, ({ text }) => /(?<![\w-])errors\.edgesuite\.net(?![\w-]|\.\w)/.test(text)],
  },
  {
    name: 'cloudflare-interstitial',
    kind: 'challenge',
    header: ['cf-mitigated', 'challenge'],
    titled: [/^just a moment/i, ({ scripts }) => scripts.includes('_cf_chl_opt')],
  },
  {
    name: 'cloudflare-turnstile',
    kind: 'challenge',
    frame: (url) => isOn(url, 'challenges.cloudflare.com') && !hasPath(url, 'invisible'),
    answer: 'cf-turnstile-response',
  },
  { name: 'recaptcha', kind: 'challenge', frame: (url) => isRecaptcha(url, 'bframe') },
  {
    name: 'recaptcha',
    kind: 'challenge',
    frame: (url) => isRecaptcha(url, 'anchor') && parameter(url, 'size') !== 'invisible',
    answer: 'g-recaptcha-response',
  },
  { name: 'hcaptcha', kind: 'challenge', frame: (url) => isHcaptcha(url, 'challenge') },
  { name: 'hcaptcha', kind: 'challenge', frame: (url) => isHcaptcha(url, 'checkbox'), answer: 'h-captcha-response' },
  { name: 'arkose-funcaptcha', kind: 'challenge', frame: (url) => isOn(url, 'arkoselabs.com', 'funcaptcha.com') },
  { name: 'datadome', kind: 'challenge', frame: isDataDome },
  { name: 'px-human', kind: 'challenge', ids: ['px-captcha'] },
  { name: 'aws-waf', kind: 'challenge', header: ['x-amzn-waf-action', 'captcha', 'challenge'] },
  {
    name: 'akamai',
    kind: 'challenge',
    ids: ['sec-if-cpt-container', 'sec-cpt-if'],
    frame: (_, name) => name === 'sec-cpt-if',
  },
  { name: 'imperva', kind: 'challenge', frame: (url) => hasPath(url, '_Incapsula_Resource') },
  { name: 'vercel', kind: 'challenge', header: ['x-vercel-mitigated', 'challenge'] },
  { name: 'login-wall', kind: 'login', page: (page) => promptsForPassword(page.response) || asksToSignIn(page) },
];
