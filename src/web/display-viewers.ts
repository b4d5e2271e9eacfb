import { Emitter } from '../core/emitter.ts';
import type { Grant } from './grant.ts';

/** The viewers that show the display by VNC. No other link may connect to it, since any lane's window may be in front. */
export class DisplayViewers extends Emitter<{ left: [] }> {
  readonly #grants = new Set<Grant>();

  add(grant: Grant): void {
    this.#grants.add(grant);
  }

  delete(grant: Grant): void {
    if (this.#grants.delete(grant)) this.emit('left');
  }

  /** Whether some viewer of the same link shows the display. */
  admits({ token }: Grant): boolean {
    return [...this.#grants].some((other) => other.token === token);
  }
}
