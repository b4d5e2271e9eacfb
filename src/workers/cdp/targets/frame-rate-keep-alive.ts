import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';

const TINY = { format: 'jpeg', maxWidth: 16, maxHeight: 16 } as const;

/**
 * Keeps a background tab animating at full speed. Chrome gives one frame a second to a tab that nobody draws, even with
 * focus emulation, but a screencast counts as drawing. This one is never acknowledged, so Chrome soon stops encoding it.
 */
export class FrameRateKeepAlive {
  readonly #tabSession: Session;
  readonly #openSession: () => Promise<Session>;
  /** A session can run only one screencast, so this uses a session of its own. */
  #session?: Promise<Session>;
  #wanted = false;
  #inFront = false;

  constructor(tabSession: Session, openSession: () => Promise<Session>) {
    this.#tabSession = tabSession;
    this.#openSession = openSession;
  }

  /** `inFront` says that Chrome draws the tab anyway. */
  set({ wanted = this.#wanted, inFront = this.#inFront }): void {
    const before = this.#on;
    [this.#wanted, this.#inFront] = [wanted, inFront];
    if (this.#on === before) return;
    this.#session ??= this.#openSession();
    this.#session.then((session) => this.#apply(session), ignoreClosed);
  }

  get #on(): boolean {
    return this.#wanted && !this.#inFront;
  }

  #apply(session: Session): void {
    const [method, params] = this.#on ? ['Page.startScreencast', TINY] : ['Page.stopScreencast', {}];
    // Chrome refuses while the tab is between two documents, as a new popup is, so the tab's next event tries again.
    session.relay(method, params, (refusal) => refusal && this.#tabSession.once('any', () => this.#apply(session)));
  }
}
