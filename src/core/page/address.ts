import { codedError } from '../fault.ts';
import { quote } from '../text.ts';

export const MOVES = ['back', 'forward', 'reload', 'hardReload'] as const;
export type Move = (typeof MOVES)[number];

/** Matches a URL's scheme, but not the host in `host:3000/x`. */
const SCHEME = /^(?!(?!javascript:)[^:/?#]+:\d+(?:[/?#]|$))[a-z][a-z\d+.-]*:/i;
const LOOPBACK = /^(localhost\.?|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const ALLOWED_SCHEMES = ['http:', 'https:', 'file:', 'data:'];

/** The history move, such as `back`, that a caller gave in place of a URL. */
export function moveOf(url: string): Move | undefined {
  return MOVES.find((move) => move.toLowerCase() === url.trim().toLowerCase());
}

/**
 * Parses a caller's URL as Chrome would. Schemes that run code, or that open the browser's own pages or another
 * program, are refused. The caller must still check whether a `file:` URL is allowed.
 */
export function addressOf(given: string): URL {
  const text = stripIgnored(given);
  const url = SCHEME.test(text) ? URL.parse(text) : withScheme(text);
  // A file URL with a host or an encoded slash cannot be checked against the allowed folders.
  if (!url || (url.protocol === 'file:' && (url.host || /%(2f|5c|00|(?![\da-f]{2}))/i.test(url.pathname)))) {
    const next = 'give one such as https://example.com/page, or file:///path for a file';
    throw codedError('BAD_ARGUMENT', `url: ${quote(given)} is not an address`, next);
  }
  if (ALLOWED_SCHEMES.includes(url.protocol) || /^(about:blank([?#]|$)|blob:https?:)/.test(url.href)) return url;
  const next =
    url.protocol === 'javascript:'
      ? 'use evaluate to run code'
      : url.protocol === 'view-source:'
        ? 'open the page itself, and read it as html'
        : 'give an http, https or file address';
  throw codedError('REFUSED', `${quote(url.protocol, 40)} addresses are not opened`, next);
}

/** Like `addressOf`, for a link that may be relative to the page at `base`. */
export function linkOf(given: string, base: string): URL {
  const text = stripIgnored(given);
  const relative = !/^([^/?#]*:|localhost\b|\[)/i.test(text) && /^https?:/.test(base);
  return addressOf((relative && URL.parse(text, base)?.href) || text);
}

export function isLoopback({ hostname }: URL): boolean {
  return LOOPBACK.test(hostname);
}

/** Browsers drop these characters before they read the scheme. */
function stripIgnored(text: string): string {
  return text.replace(/^[\s\p{Cc}]+|[\t\n\r]/gu, '').trimEnd();
}

function withScheme(text: string): URL | null {
  if (/^([.~\\]|\/(?!\/))/.test(text)) return null;
  const rest = text.replace(/^\/\//, '');
  const plain = URL.parse(`http://${rest}`);
  return plain && isLoopback(plain) ? plain : URL.parse(`https://${rest}`);
}
