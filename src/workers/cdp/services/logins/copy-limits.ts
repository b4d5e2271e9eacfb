import { dropOldest } from '../../../../core/drop-oldest.ts';
import { admitsCookie, placeRefusal } from '../../../../core/guards/network-policy.ts';
import { getsCookie, placeOf } from '../../../../core/guards/origins.ts';
import type { NetworkPolicy } from '../../../../core/guards/rules.ts';
import { type Area, type Change, type Omission, partsOf } from '../../../../core/logins/site-data.ts';

const REMEMBERED_HOSTS = 2000;

/** What may pass between a browser context and the home of its logins. */
export class CopyLimits {
  readonly #policy: NetworkPolicy;
  readonly #ofProfile: boolean;
  readonly #hosts = new Set<string>();
  /** The origins that have something in the profile which the context could not be given. */
  readonly #incomplete = new Set<string>();

  constructor(policy: NetworkPolicy, ofProfile: boolean) {
    this.#policy = policy;
    this.#ofProfile = ofProfile;
  }

  admitsOrigin(origin: string): boolean {
    const place = placeOf(origin);
    return !!place && !placeRefusal(this.#policy, place, 'read');
  }

  noteRequest(url: string): void {
    const host = placeOf(url)?.host;
    if (!host) return;
    this.#hosts.delete(host);
    dropOldest(this.#hosts.add(host), REMEMBERED_HOSTS);
  }

  noteOmissions(area: Area, atHome: Omission[] = []): void {
    if (area !== 'cookies' && atHome.some(({ why }) => why === 'value')) this.#incomplete.add(partsOf(area)[1]);
  }

  mayCopy(area: Area, [key]: Change): boolean {
    return area !== 'cookies' || !this.#ofProfile || admitsCookie(this.#policy, domainOf(key));
  }

  maySave(area: Area, change: Change): boolean {
    if (!this.#ofProfile) return true;
    // A site that misses its key makes a new one, and what it stores with that would break the profile's login.
    if (area !== 'cookies') return !this.#incomplete.has(partsOf(area)[1]);
    const [key, value] = change;
    // A context loses all its cookies if Chrome's network process crashes, and that must not empty the profile.
    if (value === null && ![...this.#hosts].some((host) => getsCookie(host, domainOf(key)))) return false;
    return this.mayCopy(area, change);
  }
}

function domainOf(cookieKey: string): string {
  return JSON.parse(cookieKey).domain;
}
