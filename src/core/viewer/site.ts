import { addressOf, isLoopback } from '../page/address.ts';

/** The origin that a person should check before typing a password, in ASCII and without a user name. */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return 'about:blank';
  const { origin, protocol, pathname } = new URL(url);
  if (origin !== 'null') return origin;
  return protocol === 'about:' ? protocol + pathname : protocol;
}

/** Whether the site is reached unencrypted over a network. */
export function isExposed(site: string): boolean {
  return site.startsWith('http://') && !isLoopback(new URL(site));
}

/** The web address that a person means by what they typed, if there is one. */
export function webAddress(typed: string): string | undefined {
  try {
    const { protocol, href } = addressOf(typed);
    return /^https?:$/.test(protocol) ? href : undefined;
  } catch {
    return undefined;
  }
}
