import { sameOrigin, samePage, segments } from '../../../../core/walls/address.ts';
import type { Measurement } from '../../../../core/walls/measurement.ts';
import { asksToSignIn, onSignInPath } from '../../../../core/walls/sign-in.ts';
import { wallsOn } from './classify.ts';

/** A page has settled once it has been quiet for this long. */
const QUIET_MS = 1500;
/** A page that is never quiet counts as settled after this long. */
const NEVER_QUIET_MS = 6000;
const SECOND_FACTOR_SEGMENTS = ['2fa', 'mfa', 'otp', 'two-factor', 'two_factor'];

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
  metLogin = false;
  readonly #asked: readonly string[];
  #metWall = false;
  #clear?: { moves: number; since: number; quietSince: number; settled: boolean };

  /** `asked` holds the addresses that the agent asked for. */
  constructor(asked: readonly string[]) {
    this.#asked = asked;
  }

  /** Notes the walls on a page, and says whether there were any. */
  meet(page: Measurement): boolean {
    const walls = wallsOn(page);
    this.#metWall ||= walls.length > 0;
    this.metLogin ||= walls.some(({ kind }) => kind === 'login');
    return walls.length > 0;
  }

  /** `never` is final: the page settled without having shown a wall. */
  see({ page, busy, moves, at }: Observation): 'waiting' | 'gone' | 'never' {
    if (!page || this.meet(page) || page.failed || (this.metLogin && !this.#pastSignIn(page))) {
      this.#clear = undefined;
      return 'waiting';
    }
    if (this.#clear?.moves !== moves) this.#clear = { moves, since: at, quietSince: at, settled: false };
    const clear = this.#clear;
    if (busy) clear.quietSince = at;
    clear.settled ||= at - clear.quietSince >= QUIET_MS || at - clear.since >= NEVER_QUIET_MS;
    if (!clear.settled) return 'waiting';
    return this.#metWall ? 'gone' : 'never';
  }

  /** A wrong password may bring the form back at any address, and a second factor may show no field at all. */
  #pastSignIn(page: Measurement): boolean {
    const { url } = page;
    if (!this.#asked.some((asked) => sameOrigin(asked, url))) return false;
    if (onSignInPath(url) || asksToSignIn(page, 'possible')) return false;
    const secondFactor = segments(url).some((segment) => SECOND_FACTOR_SEGMENTS.includes(segment));
    return !secondFactor || this.#asked.some((asked) => samePage(asked, url));
  }
}
