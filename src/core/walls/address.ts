const SCRIPT_SUFFIX = /(\.(php|aspx?|s?html?|jspa?|do|action|cgi|cfm|srf))?(;.*)?$/;

/** Parses a URL. An invalid one becomes `about:blank`, which matches no wall. */
export function parseUrl(url: string): URL {
  return new URL(URL.canParse(url) ? url : 'about:blank');
}

export function isOn({ hostname }: URL, ...domains: string[]): boolean {
  const host = hostname.replace(/\.$/, '');
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}

/** Whether the URL's path contains these whole segments, consecutively. */
export function hasPath({ pathname }: URL, path: string): boolean {
  return `${pathname}/`.includes(`/${path}/`);
}

/** A parameter of the query, or of a fragment that is written like one. */
export function parameter({ searchParams, hash }: URL, name: string): string | null {
  return searchParams.get(name) ?? new URLSearchParams(hash.slice(1)).get(name);
}

/** The segments of the path and of a `#/` route, normalised so that `/Login.php` gives `login`. */
export function segments(url: string): string[] {
  const { protocol, pathname, hash } = parseUrl(url);
  if (!protocol.startsWith('http')) return [];
  const route = /^#[!/]([^?]*)/.exec(hash)?.[1] ?? '';
  return `${pathname}/${route}`
    .toLowerCase()
    .split('/')
    .map((segment) => segment.replace(SCRIPT_SUFFIX, ''))
    .filter((segment) => segment && segment !== 'index');
}

/** Whether two URLs have the same origin, ignoring the `https` and `www.` that sites add by redirecting. */
export function sameOrigin(one: string, other: string): boolean {
  const [a, b] = [parseUrl(one), parseUrl(other)];
  const bare = ({ hostname }: URL) => hostname.replace(/^www\./, '');
  return bare(a) === bare(b) && (a.port === b.port || a.protocol !== b.protocol);
}

/** Whether two URLs are variants of one page's address. A parameter may be added or removed, but not changed. */
export function samePage(one: string, other: string): boolean {
  if (one === other) return true;
  const [before, after] = [parseUrl(one).searchParams, parseUrl(other).searchParams];
  const changed = [...before.keys()].some((name) => after.has(name) && after.get(name) !== before.get(name));
  return !changed && sameOrigin(one, other) && segments(one).join('/') === segments(other).join('/');
}
