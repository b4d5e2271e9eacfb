import { fault, PillionError } from '../fault.ts';
import { quote } from '../text.ts';

export const MOVES = ['back', 'forward', 'reload', 'hardReload'] as const;
export type Move = (typeof MOVES)[number];

/** `host:3000/x` only looks as if it began with a scheme. */
const SCHEME = /^(?!(?!javascript:)[^:/?#]+:\d+(?:[/?#]|$))[a-z][a-z\d+.-]*:/i;
const LOOPBACK = /^(localhost\.?|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const OPENED = ['http:', 'https:', 'file:', 'data:'];

/** The word for a move through the history that `url` is, if it is one. */
export function moveOf(url: string): Move | undefined {
  return MOVES.find((move) => move.toLowerCase() === url.trim().toLowerCase());
}

/**
 * The address that a caller means, as Chrome will read it. Anything that would run code, or lead out of the web into
 * the browser or another program, is refused. Whether a `file:` is allowed is for the caller to check.
 */
export function addressOf(given: string): URL {
  const text = tidy(given);
  const url = SCHEME.test(text) ? URL.parse(text) : withScheme(text);
  // Neither a path with a slash inside a name, nor one on another machine, can be checked against the allowed folders.
  if (!url || (url.protocol === 'file:' && (url.host || /%(2f|5c|00|(?![\da-f]{2}))/i.test(url.pathname)))) {
    const next = 'give one such as https://example.com/page, or file:///path for a file';
    throw new PillionError(fault('BAD_ARGUMENT', `url: ${quote(given)} is not an address`, next));
  }
  if (OPENED.includes(url.protocol) || /^(about:blank([?#]|$)|blob:https?:)/.test(url.href)) return url;
  const next =
    url.protocol === 'javascript:'
      ? 'use evaluate to run code'
      : url.protocol === 'view-source:'
        ? 'open the page itself, and read it as html'
        : 'give an http, https or file address';
  throw new PillionError(fault('REFUSED', `${quote(url.protocol, 40)} addresses are not opened`, next));
}

/** The same for a link on the page at `base`, which may be relative. */
export function linkOf(given: string, base: string): URL {
  const text = tidy(given);
  const relative = !/^([^/?#]*:|localhost\b|\[)/i.test(text) && /^https?:/.test(base);
  return addressOf((relative && URL.parse(text, base)?.href) || text);
}

export function isLoopback({ hostname }: URL): boolean {
  return LOOPBACK.test(hostname);
}

/** Browsers drop these characters before they read the scheme. */
function tidy(text: string): string {
  return text.replace(/^[\s\p{Cc}]+|[\t\n\r]/gu, '').trimEnd();
}

function withScheme(text: string): URL | null {
  if (/^([.~\\]|\/(?!\/))/.test(text)) return null;
  const rest = text.replace(/^\/\//, '');
  const plain = URL.parse(`http://${rest}`);
  return plain && isLoopback(plain) ? plain : URL.parse(`https://${rest}`);
}
