import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import proxyaddr from 'proxy-addr';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Keys } from './keys.ts';
import type { Limits } from './limits.ts';
import { Refusal } from './refusal.ts';

interface Policy {
  keys: Keys;
  limits: Limits;
  publicUrl?: string;
  trustProxy: boolean;
}

/** Judges a request by its headers alone: where it came from, whose it is, and how many came before it. */
export class Gate {
  readonly #policy: Policy;
  readonly #outside?: URL;
  readonly #byKey: RateLimiterMemory;
  readonly #byAddress: RateLimiterMemory;

  constructor(policy: Policy) {
    this.#policy = policy;
    this.#outside = policy.publicUrl ? new URL(policy.publicUrl) : undefined;
    this.#byKey = new RateLimiterMemory({ points: policy.limits.PILLION_KEY_RATE, duration: 60 });
    this.#byAddress = new RateLimiterMemory({ points: policy.limits.PILLION_ADDRESS_RATE, duration: 60 });
  }

  /** Puts the host that a trusted proxy was asked for in place of the one that it sent. */
  unwrap({ headers }: IncomingMessage): void {
    const forwarded = this.#policy.trustProxy && headers['x-forwarded-host'];
    if (forwarded) headers.host = String(forwarded).split(',').at(-1)?.trim();
  }

  /** The tenant of a request that must have a key. */
  async admit(request: IncomingMessage): Promise<string> {
    const tenant = this.#policy.keys.tenantOf(request.headers);
    await (tenant ? this.countKey(tenant) : this.countAddress(request));
    this.#refuseForeign(request);
    if (!tenant) throw new Refusal('key', { 'www-authenticate': 'Bearer' });
    return tenant;
  }

  countKey(tenant: string, requests = 1): Promise<unknown> {
    return this.#byKey.consume(tenant, requests).catch(tooMany('key_rate'));
  }

  /** Only for requests without a key: a team shares an address, and one stranger there must not shut it out. */
  countAddress(request: IncomingMessage): Promise<unknown> {
    // Only the nearest proxy is believed. What stands before its entry, the client wrote.
    const address = proxyaddr(request, (_, hop) => this.#policy.trustProxy && hop === 0);
    return this.#byAddress.consume(networkOf(address)).catch(tooMany('address_rate'));
  }

  #refuseForeign({ headers: { host = '', origin } }: IncomingMessage): void {
    const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : '';
    // DNS rebinding needs a name, so an address is never foreign.
    const known = name === 'localhost' || name === this.#outside?.hostname || isIP(name.replace(/[[\]]/g, ''));
    if (!known) throw new Refusal('host');
    if (origin !== undefined && origin !== `http://${host}` && origin !== this.#outside?.origin)
      throw new Refusal('origin');
  }
}

function tooMany(reason: 'key_rate' | 'address_rate') {
  return ({ msBeforeNext }: RateLimiterRes) => {
    throw new Refusal(reason, { 'retry-after': Math.ceil(msBeforeNext / 1000) });
  };
}

/** One IPv6 subscriber has a whole /64. */
function networkOf(text = ''): string {
  if (!ipaddr.isValid(text)) return 'unknown';
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : String(address);
}
