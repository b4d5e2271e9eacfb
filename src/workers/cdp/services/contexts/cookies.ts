import type { Protocol } from 'devtools-protocol';
import type { NewCookie } from './storage-state.ts';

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
export function missingFrom(jar: Cookie[], wanted: NewCookie[]): NewCookie[] {
  const keyOf = ({ name, domain, path }: Cookie | NewCookie) => {
    const host = domain.replace(/^\./, '');
    return JSON.stringify([name, URL.parse(`http://${host}`)?.hostname ?? host, path]);
  };
  const held = new Set(jar.map((cookie) => keyOf(cookie) + cookie.value));
  return wanted.filter((cookie) => !held.has(keyOf(cookie) + cookie.value));
}
