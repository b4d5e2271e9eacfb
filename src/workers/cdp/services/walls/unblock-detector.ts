import { sameOrigin, samePage } from '../../../../core/walls/address.ts';
import type { Measurement } from '../../../../core/walls/measurement.ts';
import { wallsOn } from './classify.ts';
import { type Destinations, type Hop, SignInProgress } from './sign-in-progress.ts';

/** A page has settled once it has been quiet for this long. */
const QUIET_MS = 1500;
/** A page that is never quiet counts as settled after this long. */
const NEVER_QUIET_MS = 6000;

interface Observation {
  /** Missing if the page could not be checked. */
  page?: Measurement;
  /** The page is loading, awaits an answer or is about to refresh. */
  busy: boolean;
  /** Changes whenever the tab goes to another page. */
  moves: number;
  at: number;
}

/** Decides, from a series of measurements, whether a person has got past the wall that a handoff began with. */
export class UnblockDetector {
  readonly #destinations: Destinations;
  /** The first page that had a wall. */
  #wall?: Measurement;
  #signIn?: SignInProgress;
  /** The tab came to its page by a form or a redirect, as after a challenge, and not by a plain link. */
  #sentOn = false;
  #clear?: { moves: number; since: number; quietSince: number; settled: boolean };

  constructor(destinations: Destinations) {
    this.#destinations = destinations;
  }

  get metLogin(): boolean {
    return this.#signIn !== undefined;
  }

  follow(hop: Hop): void {
    this.#sentOn = hop.isRedirect || hop.postData !== undefined;
    this.#signIn?.follow(hop);
  }

  /** Notes the walls on a page, and says whether there were any. */
  meet(page: Measurement): boolean {
    const walls = wallsOn(page);
    if (walls.length > 0) this.#wall ??= page;
    if (walls.some(({ kind }) => kind === 'login')) {
      this.#signIn ??= new SignInProgress(page, this.#destinations);
      this.#signIn.meet(page);
    }
    return walls.length > 0;
  }

  /** `never` is final: the page settled without having shown a wall. */
  see({ page, busy, moves, at }: Observation): 'waiting' | 'gone' | 'never' {
    if (!page || this.meet(page) || !this.#isThrough(page)) {
      this.#clear = undefined;
      return 'waiting';
    }
    if (this.#clear?.moves !== moves) this.#clear = { moves, since: at, quietSince: at, settled: false };
    const clear = this.#clear;
    if (busy) clear.quietSince = at;
    clear.settled ||= at - clear.quietSince >= QUIET_MS || at - clear.since >= NEVER_QUIET_MS;
    if (!clear.settled) return 'waiting';
    return this.#wall ? 'gone' : 'never';
  }

  /** Leaving a wall behind, for an error or for some other page, is not passing it. */
  #isThrough(page: Measurement): boolean {
    const [wall, { url, from, failed, response }] = [this.#wall, page];
    if (failed) return false;
    if (!wall) return true;
    // A challenge that is solved in place keeps the status with which it came.
    if ((response?.status ?? 0) >= 400 && !(page.readable && samePage(wall.url, url) && !this.#signIn)) return false;
    if (this.#signIn) return this.#signIn.isComplete(page);
    const wanted = [wall.url, ...this.#destinations.redirected];
    const wasSentOn = !samePage(from, url) || this.#sentOn;
    return wanted.some((each) => samePage(each, url) || (wasSentOn && sameOrigin(each, url)));
  }
}
