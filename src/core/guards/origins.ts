// A pattern is `[scheme://]host[:port]`. The host may be `*` or begin with `*.`, and the port may be `*`. With no
// scheme it means both http and https, and with no port their usual ones.

const PATTERN = /^(?:(https?):\/\/)?(\*|(?:\*\.)?[^*:/]+|\[[^\]]+\])(?::(\*|\d+))?$/;
const USUAL_PORTS: Record<string, string> = { http: '80', https: '443' };

export interface Place {
  scheme: 'http' | 'https';
  /** The URL's hostname, without a final dot. */
  host: string;
  port: number;
}

/** Normalises an origin pattern. One with a path is rejected, since it would grant the whole origin. */
export function originPattern(typed: string): string | undefined {
  const text = typed.trim().toLowerCase();
  if (text === '*') return '*:*';
  const [, scheme, given, port] = PATTERN.exec(text.replace(/^ws(s?):/, 'http$1:').replace(/\/+\*?$/, '')) ?? [];
  if (!given || /[@?#\\]/.test(given) || Number(port) > 65_535 || Number(port) === 0) return undefined;
  const name = given === '*' ? given : URL.parse(`http://${given.replace(/^\*\./, '')}`)?.hostname.replace(/\.$/, '');
  if (!name || !/^(\*|\[.+\]|[\w-]+(\.[\w-]+)*)$/.test(name)) return undefined;
  const number = port === undefined || port === '*' ? port : String(Number(port));
  const start = scheme ?? Object.keys(USUAL_PORTS).find((each) => USUAL_PORTS[each] === number);
  const end = number === undefined || number === USUAL_PORTS[start ?? ''] ? '' : `:${number}`;
  return `${start ? `${start}://` : ''}${given.startsWith('*.') ? '*.' : ''}${name}${end}`;
}

/** The scheme, host and port of a web address. `ws` counts as `http`, and `wss` as `https`. */
export function placeOf(address: string): Place | undefined {
  const url = URL.parse(address);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const scheme = url.protocol.endsWith('s:') && url.protocol !== 'ws:' ? 'https' : 'http';
  return { scheme, host: url.hostname.replace(/\.$/, ''), port: Number(url.port || USUAL_PORTS[scheme]) };
}

export function originOf({ scheme, host, port }: Place): string {
  return `${scheme}://${host}${String(port) === USUAL_PORTS[scheme] ? '' : `:${port}`}`;
}

export function matches(pattern: string, place: Place): boolean {
  const { scheme = place.scheme, host, port = USUAL_PORTS[scheme] } = partsOf(pattern);
  return scheme === place.scheme && hostFits(host, place.host) && (port === '*' || port === String(place.port));
}

/** Whether `outer` matches all that `inner` does. */
export function covers(outer: string, inner: string): boolean {
  const wide = partsOf(outer);
  const { scheme, host, port } = partsOf(inner);
  if (port === '*' && wide.port !== '*') return false;
  return schemesOf(scheme).every((each) =>
    matches(outer, { scheme: each, host, port: port === '*' ? 1 : Number(port ?? USUAL_PORTS[each]) }),
  );
}

/** Narrows a pattern to https. Returns nothing for a pattern that matches only http. */
export function securePart(pattern: string): string | undefined {
  const { scheme } = partsOf(pattern);
  return scheme === 'http' ? undefined : scheme ? pattern : `https://${pattern}`;
}

/** Whether Chrome would send a cookie of this domain to a host of the pattern. Ports do not matter to cookies. */
export function getsCookie(pattern: string, domain: string): boolean {
  const { host } = partsOf(pattern);
  return (
    hostFits(host, domain) ||
    (host === domain.slice(1) && domain[0] === '.') ||
    (domain[0] === '.' && host.endsWith(domain))
  );
}

export function hostOf(pattern: string): string {
  return partsOf(pattern).host;
}

function partsOf(pattern: string) {
  const [, scheme, host = '', port] = PATTERN.exec(pattern) ?? [];
  return { scheme: scheme as Place['scheme'] | undefined, host, port };
}

function schemesOf(scheme?: Place['scheme']): Place['scheme'][] {
  return scheme ? [scheme] : ['http', 'https'];
}

function hostFits(wanted: string, host: string): boolean {
  return wanted === '*' || wanted === host || (wanted.startsWith('*.') && host.endsWith(wanted.slice(1)));
}
