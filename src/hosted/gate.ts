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

/** Checks a request's host, origin, API key and rate, before its body is read. */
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

  /** Replaces `Host` with `X-Forwarded-Host`, if the proxy is trusted. */
  applyForwardedHost({ headers }: IncomingMessage): void {
    const forwarded = this.#policy.trustProxy && headers['x-forwarded-host'];
    if (forwarded) headers.host = String(forwarded).split(',').at(-1)?.trim();
  }

  /** Returns the tenant whose key the request carries, or throws. */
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

  /** Counts only requests without a key, so that a stranger at a team's shared address cannot lock the team out. */
  countAddress(request: IncomingMessage): Promise<unknown> {
    // Only the nearest proxy's entry in `X-Forwarded-For` is trusted, since the client can forge the others.
    const address = proxyaddr(request, (_, hop) => this.#policy.trustProxy && hop === 0);
    return this.#byAddress.consume(networkOf(address)).catch(tooMany('address_rate'));
  }

  #refuseForeign({ headers: { host = '', origin } }: IncomingMessage): void {
    const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : '';
    // Any IP address is accepted as the host, because DNS rebinding needs a name.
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
