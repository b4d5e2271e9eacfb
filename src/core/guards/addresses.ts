import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** All of IPv6 that has been given out for use on the internet. */
const GLOBAL = ipaddr.IPv6.parseCIDR('2000::/3');
/** On a network without IPv4, the last four bytes name the IPv4 host that a gateway will dial. */
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** Normalises a range or a single address to CIDR notation. Returns nothing if the text is neither. */
export function addressRange(typed: string): string | undefined {
  const [, host = '', bits] = /^\[?([^\]/]+)\]?(?:\/(\d{1,3}))?$/.exec(typed.trim()) ?? [];
  // `010.1` is an address too, but not the one that its writer had in mind.
  if (!ipaddr.IPv4.isValidFourPartDecimal(host) && !ipaddr.IPv6.isValid(host)) return undefined;
  const [given, address] = [ipaddr.parse(host), ipaddr.process(host)];
  const length = Number(bits ?? sizeOf(given)) - (sizeOf(given) - sizeOf(address));
  return length >= 0 && length <= sizeOf(address) ? `${address}/${length}` : undefined;
}

/** Whether an address is public or in one of the ranges. Text that is not an address is refused. */
export function mayConnect(text: string, ranges: string[]): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = unwrap(ipaddr.process(text));
  if (ranges.some((range) => inRange(address, range))) return true;
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL));
}

/** The IP address in a URL's host, if the host is an address and not a name. */
export function literalOf(host: string): string | undefined {
  const bare = host.replace(/^\[(.*)\]$/, '$1');
  return ipaddr.isValid(bare) ? bare : undefined;
}

export function rangeCovers(outer: string, inner: string): boolean {
  const [address, length] = ipaddr.parseCIDR(inner);
  return inRange(address, outer) && length >= ipaddr.parseCIDR(outer)[1];
}

function inRange(address: Address, range: string): boolean {
  const parsed = ipaddr.parseCIDR(range);
  return parsed[0].kind() === address.kind() && address.match(parsed);
}

function unwrap(address: Address): Address {
  const wrapped = address instanceof ipaddr.IPv6 && address.match(NAT64);
  return wrapped ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function sizeOf(address: Address): number {
  return address.kind() === 'ipv4' ? 32 : 128;
}
