import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import { codedError, messageOf } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';

// Playwright's storage state. Cookies as DevTools, Selenium and cookie-export extensions spell them are read too.

const SAME_SITE = {
  strict: 'Strict',
  lax: 'Lax',
  none: 'None',
  no_restriction: 'None',
  unspecified: undefined,
} as const;
/** The year 9999. Anything later is in milliseconds by mistake. */
const MAX_SECONDS = 253_402_300_799;
const SECONDS = 'must be a number of seconds since 1970, or -1 for a session cookie';
const WEB = 'must be an http or https address';

const seconds = z.number(SECONDS).max(MAX_SECONDS, SECONDS).nullish();
const web = z
  .string()
  .trim()
  .refine((text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''), WEB);

const cookie = z
  .object({
    name: z.string().trim(),
    value: z.string(),
    url: web.nullish(),
    domain: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[^/]*$/, 'must be a host; give an address as url')
      .nullish(),
    path: z.string().trim().nullish(),
    expires: seconds,
    expirationDate: seconds,
    expiry: seconds,
    hostOnly: z.boolean().nullish(),
    isHttpOnly: z.boolean().nullish(),
    isSecure: z.boolean().nullish(),
    httpOnly: z.boolean().nullish(),
    secure: z.boolean().nullish(),
    sameSite: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['strict', 'lax', 'none', 'no_restriction', 'unspecified'], 'must be Strict, Lax or None'))
      .nullish(),
    partitionKey: z
      .union([z.string(), z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean().nullish() })])
      .nullish(),
    _crHasCrossSiteAncestor: z.boolean().nullish(),
  })
  .refine(({ url, domain }) => url || domain, 'needs a url or a domain')
  .transform(({ name, value, url, domain, path, partitionKey: key, ...rest }) => {
    const expires = rest.expires ?? rest.expirationDate ?? rest.expiry ?? -1;
    const host = domain || new URL(url ?? '').hostname;
    const { topLevelSite, hasCrossSiteAncestor } =
      typeof key === 'string' ? { topLevelSite: key, hasCrossSiteAncestor: rest._crHasCrossSiteAncestor } : (key ?? {});
    return {
      name,
      value,
      domain: typeof rest.hostOnly === 'boolean' ? host.replace(/^\.?/, rest.hostOnly ? '' : '.') : host,
      path: path || (url ? new URL(url).pathname.replace(/[^/]*$/, '') : '/'),
      expires: expires <= 0 ? undefined : expires,
      httpOnly: rest.httpOnly ?? rest.isHttpOnly ?? false,
      secure: rest.secure ?? rest.isSecure ?? /^https:/i.test(url ?? ''),
      sameSite: SAME_SITE[rest.sameSite ?? 'unspecified'],
      partitionKey: topLevelSite ? { topLevelSite, hasCrossSiteAncestor: hasCrossSiteAncestor ?? true } : undefined,
    };
  });

const state = z
  .looseObject({
    cookies: z.array(cookie).optional(),
    origins: z
      .array(
        z.looseObject({
          origin: web.transform((text) => new URL(text).origin),
          localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
        }),
      )
      .optional(),
  })
  .refine(({ cookies, origins }) => cookies ?? origins, 'has neither cookies nor origins')
  .transform(({ cookies = [], origins = [], ...rest }) => {
    const others = [rest, ...origins.map(({ origin: _, localStorage: __, ...more }) => more)].flatMap(Object.entries);
    const filled = others.filter(([, value]) => Object.keys(value ?? {}).length > 0);
    return { cookies, origins, skipped: [...new Set(filled.map(([name]) => name))] };
  });

export type NewCookie = z.output<typeof cookie>;
type StorageState = z.output<typeof state>;
export type Items = { name: string; value: string }[];

/** `url` serves the cookies that name no site. */
export function parseCookies(cookies: Record<string, unknown>[], url: string | undefined): NewCookie[] {
  const placed = cookies.map((each) => (each.url || each.domain ? each : { ...each, url }));
  return checked({ cookies: placed }, '', 'correct it; no cookie was set').cookies;
}

export function parseState(text: string, file: string): StorageState {
  const next = "give a file of Playwright's storage state, as JSON in UTF-8; nothing was loaded";
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    // The parser's own message quotes the file, which holds credentials.
    const position = /position (\d+)/.exec(messageOf(cause))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    const why = text.includes('\0') ? 'is not in UTF-8' : text.trim() ? `is not JSON${where}` : 'is empty';
    throw codedError('BAD_ARGUMENT', `path: ${quote(file, 500)} ${why}`, next, { cause });
  }
  return checked(Array.isArray(json) ? { cookies: json } : json, `path: in ${quote(file, 500)}, `, next);
}

function checked(given: unknown, where: string, next: string): StorageState {
  const { data, error } = state.safeParse(given);
  if (data) return data;
  const problems = error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'the state'}: ${message}`);
  throw codedError('BAD_ARGUMENT', where + problems.join('; '), next);
}

type Cookie = Protocol.Network.Cookie;

export function asPlaywright(cookie: Cookie) {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey: key } = cookie;
  const partition = key && { partitionKey: key.topLevelSite, _crHasCrossSiteAncestor: key.hasCrossSiteAncestor };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

/** Whether a cookie belongs to the address's host. An address with a path narrows that to what is sent there. */
export function isFor({ domain, path }: Cookie, { hostname, pathname }: URL): boolean {
  const onHost = domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain;
  return onHost && (pathname === '/' || `${pathname}/`.startsWith(path.replace(/\/?$/, '/')));
}

/** Chrome drops some cookies without a word, so what it holds is compared with what it was given. */
export function missingFrom(stored: Cookie[], wanted: NewCookie[]): NewCookie[] {
  const held = new Set(stored.map((cookie) => keyOf(cookie) + cookie.value));
  return wanted.filter((cookie) => !held.has(keyOf(cookie) + cookie.value));
}

export function keyOf({ name, domain, path }: Cookie | NewCookie): string {
  const host = domain.replace(/^\./, '');
  return JSON.stringify([name, URL.parse(`http://${host}`)?.hostname ?? host, path]);
}
