import { awakeNow } from '../../../../core/time.ts';

/** Under `pillion show` no handoff ends the person's turn. A sign-in may pass several sites in this time. */
const AFTER_PRESS_MS = 30_000;

/** Whether what a lane's pages send is the person's own doing, which needs no yes. */
export class PersonsTurn {
  #hasTabs = false;
  #until = 0;

  /** Whether the person has the lane's tabs, in a handoff. */
  get hasTabs(): boolean {
    return this.#hasTabs;
  }

  set hasTabs(has: boolean) {
    if (this.#hasTabs && !has) this.end();
    this.#hasTabs = has;
  }

  get isActing(): boolean {
    return awakeNow() < this.#until;
  }

  /** The person has pressed something in one of the lane's tabs. */
  notePress(): void {
    this.#until = this.#hasTabs ? Number.POSITIVE_INFINITY : awakeNow() + AFTER_PRESS_MS;
  }

  end(): void {
    this.#until = 0;
  }
}
