import { dropOldest } from '../../../core/drop-oldest.ts';
import type { Dispose } from '../../../core/emitter.ts';
import { awakeNow } from '../../../core/time.ts';

/** A shorter pause is only the time that it takes to judge a request. */
const LONG_MS = 1000;
const REMEMBERED = 100;

/**
 * The frames whose next document Pillion itself has paused, perhaps for the minutes that a person takes to answer.
 * Chrome passes no command to such a frame meanwhile, which must not count against the commands' deadlines.
 */
export class HeldNavigations {
  readonly #held = new Set<{ frameId: string }>();
  readonly #releasedAt = new Map<string | undefined, number>();

  hold(frameId: string): Dispose {
    const [hold, since] = [{ frameId }, awakeNow()];
    this.#held.add(hold);
    return () => {
      this.#held.delete(hold);
      if (awakeNow() - since >= LONG_MS) dropOldest(this.#releasedAt.set(frameId, awakeNow()), REMEMBERED);
    };
  }

  heldWithin(frameId: string | undefined, ms: number): boolean {
    const releasedAt = this.#releasedAt.get(frameId) ?? Number.NEGATIVE_INFINITY;
    return awakeNow() - releasedAt < ms || [...this.#held].some((hold) => hold.frameId === frameId);
  }
}
