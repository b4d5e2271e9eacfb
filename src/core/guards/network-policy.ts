import { type Fault, fault } from '../fault.ts';
import { quote } from '../text.ts';
import { literalOf, mayConnect, rangeCovers } from './addresses.ts';
import { covers, getsCookie, matches, originOf, type Place, placeOf, securePart } from './origins.ts';
import type { NetworkPolicy } from './rules.ts';

export type Use = 'read' | 'write';

const ASK = 'do without it, or ask the person to add it to';

export function useOf(method: string): Use {
  return ['GET', 'HEAD', 'OPTIONS'].includes(method) ? 'read' : 'write';
}

/** Why a request may not go to a place, as far as can be told before its name is resolved. */
export function placeRefusal({ origins, addresses }: NetworkPolicy, place: Place, use: Use): Fault | undefined {
  const among = (patterns: string[]) => patterns.some((pattern) => matches(pattern, place));
  if (origins && !among(origins.write)) {
    const origin = quote(originOf(place));
    if (!among(origins.read)) return fault('REFUSED', `this lane may not reach ${origin}`, `${ASK} --read-origins`);
    if (use === 'write') return fault('REFUSED', `this lane may only read ${origin}`, `${ASK} --write-origins`);
  }
  const literal = addresses && literalOf(place.host);
  return literal ? addressRefusal({ addresses }, place.host, [literal]) : undefined;
}

/** Why a host with these addresses may not be dialled. The error omits them, as they would reveal a private network. */
export function addressRefusal({ addresses }: NetworkPolicy, host: string, resolved: string[]): Fault | undefined {
  if (!addresses || resolved.every((address) => mayConnect(address, addresses))) return undefined;
  return fault('REFUSED', `${quote(host)} is not at a public address`, `${ASK} --allow-address`);
}

/** Why an address that a caller gave may not be opened. Only http and https go through the proxy, so other schemes are refused. */
export function urlRefusal(policy: NetworkPolicy, url: URL): Fault | undefined {
  const place = placeOf(url.href);
  if (place) return placeRefusal(policy, place, 'read');
  if (url.protocol === 'about:') return undefined;
  return fault('REFUSED', `this lane does not open ${quote(url.protocol, 40)} addresses`, 'give an http or https one');
}

/** The https origins that may be read but perhaps not written. The proxy cannot see a request's method inside TLS. */
export function sealedReads({ origins }: NetworkPolicy): string[] {
  const secure = origins?.read.flatMap((pattern) => securePart(pattern) ?? []) ?? [];
  return secure.filter((pattern) => !origins?.write.some((outer) => covers(outer, pattern)));
}

export function admitsCookie({ origins }: NetworkPolicy, domain: string): boolean {
  return !origins || [...origins.read, ...origins.write].some((pattern) => getsCookie(pattern, domain));
}

/** Whether the second policy allows everything that `inner` allows. */
export function liesWithin(inner: NetworkPolicy, { origins, addresses }: NetworkPolicy): boolean {
  const all = (given: string[] | undefined, wide: string[], test: typeof covers) =>
    !!given?.every((each) => wide.some((outer) => test(outer, each)));
  if (addresses && !all(inner.addresses, addresses, rangeCovers)) return false;
  return (
    !origins ||
    (all(inner.origins?.write, origins.write, covers) &&
      all(inner.origins?.read, [...origins.read, ...origins.write], covers))
  );
}
