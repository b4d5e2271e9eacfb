import { Emitter } from '../../../../core/emitter.ts';
import type { Area } from '../../../../core/logins/site-data.ts';
import type { LoginStore } from './login-store.ts';

/** A browser context's copy of a home's logins. */
export interface Copy {
  /** Notes that the home's data has changed. */
  markStale(area: Area): void;
  /** Merges the area with the home's, if the copy's own data may have changed. */
  save(area: Area): Promise<void>;
}

/** Where logins last: the profile, or a hosted key's files. Any number of browser contexts work on copies of them. */
export class LoginHome extends Emitter<{ joined: []; written: [area: Area] }> {
  readonly store: () => Promise<LoginStore>;
  /** Whether this is the profile, which tabs use and change too. */
  readonly isProfile: boolean;
  readonly copies = new Set<Copy>();
  readonly #last = new Map<Area, Promise<unknown>>();

  constructor(store: () => Promise<LoginStore>, isProfile: boolean) {
    super();
    this.store = store;
    this.isProfile = isProfile;
  }

  join(copy: Copy): void {
    this.copies.add(copy);
    this.emit('joined');
  }

  changed(area: Area, by?: Copy): void {
    for (const copy of this.copies) if (copy !== by) copy.markStale(area);
  }

  /** Waits until the home has what the copies have changed in an area. */
  async collect(area: Area, except?: Copy): Promise<void> {
    await Promise.all([...this.copies].map((copy) => copy === except || copy.save(area)));
  }

  /** Merges of one area run one after another, and those of different areas never wait for each other. */
  inTurn(area: Area, work: () => Promise<void>): Promise<void> {
    const done = (this.#last.get(area) ?? Promise.resolve()).then(work);
    const last: Promise<unknown> = Promise.allSettled([done]).then(
      () => this.#last.get(area) === last && this.#last.delete(area),
    );
    this.#last.set(area, last);
    return done;
  }
}
