import dns from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { type Fault, PillionError } from '../../../../core/fault.ts';
import { literalOf } from '../../../../core/guards/addresses.ts';
import { mapHost } from '../../../../core/guards/host-rules.ts';
import { addressRefusal, placeRefusal, type Use } from '../../../../core/guards/network-policy.ts';
import type { Place } from '../../../../core/guards/origins.ts';
import type { NetworkPolicy } from '../../../../core/guards/rules.ts';

type Resolver = (name: string) => Promise<string[]>;

const REMEMBERED_HOSTS = 200;

/** Chrome resolves `localhost` and its subdomains to loopback without asking DNS. */
const likeChrome: Resolver = async (name) =>
  /(^|\.)localhost$/.test(name)
    ? ['127.0.0.1', '::1']
    : (await dns.lookup(name, { all: true })).map((one) => one.address);

/** Allows or refuses each connection under a network policy. The socket gets the very DNS answer that was checked. */
export class PolicyConnector {
  /** A WebSocket that the policy allows waits for this too, which may ask the person. */
  admitsSocket = async (_: Place) => true;
  readonly #policy: NetworkPolicy;
  readonly #hostRules: string;
  readonly #resolve: Resolver;
  readonly #refused = new Map<string, Fault>();

  constructor(policy: NetworkPolicy, hostRules = '', resolve = likeChrome) {
    this.#policy = policy;
    this.#hostRules = hostRules;
    this.#resolve = resolve;
  }

  /** Why a request was refused, if it was. */
  refusalOf(place: Place, use: Use): Fault | undefined {
    return placeRefusal(this.#policy, place, use) ?? this.#refused.get(place.host);
  }

  /** The options for `net.connect`, unless the policy refuses the host before it is even resolved. */
  routeTo(place: Place, use: Use) {
    if (placeRefusal(this.#policy, place, use)) return undefined;
    const { host, port } = mapHost(this.#hostRules, place);
    const literal = literalOf(host);
    if (literal && this.#judge(place, [literal])) return undefined;
    const lookup: LookupFunction = (name, _, done) => {
      this.#resolve(name)
        .then((addresses) => {
          const refusal = this.#judge(place, addresses);
          if (refusal) throw new PillionError(refusal);
          return addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
        })
        .then(
          (checked) => done(null, checked),
          (error) => done(error, []),
        );
    };
    return { host: literal ?? host, port, lookup, autoSelectFamily: true, noDelay: true };
  }

  #judge({ host }: Place, addresses: string[]): Fault | undefined {
    const refusal = addressRefusal(this.#policy, host, addresses);
    this.#refused.delete(host);
    if (refusal) this.#refused.set(host, refusal);
    dropOldest(this.#refused, REMEMBERED_HOSTS);
    return refusal;
  }
}
