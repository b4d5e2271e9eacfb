import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';
import type { Session } from '../connection/session.ts';
import type { Tab } from './tab.ts';

const TINY = { format: 'jpeg', maxWidth: 16, maxHeight: 16 } as const;

/**
 * Chrome gives one frame a second to a tab whose frames nobody draws, even if it believes that it has the focus.
 * A screencast counts as drawing them. This one is never acknowledged, so after its first pictures none is encoded.
 */
export class FrameRateKeepAlive {
  readonly #connection: Connection;
  readonly #tab: Pick<Tab, 'targetId' | 'session'>;
  /** A session has one screencast, and a script may want the tab's. */
  #session?: Promise<Session>;
  #wanted = false;
  #inFront = false;

  constructor(connection: Connection, tab: Pick<Tab, 'targetId' | 'session'>) {
    this.#connection = connection;
    this.#tab = tab;
  }

  /** `inFront` says that Chrome draws the tab anyway. */
  set({ wanted = this.#wanted, inFront = this.#inFront }): void {
    const before = this.#on;
    [this.#wanted, this.#inFront] = [wanted, inFront];
    if (this.#on === before) return;
    this.#session ??= this.#connection.attach(this.#tab.targetId);
    this.#session.then((session) => this.#apply(session), alreadyGone);
  }

  get #on(): boolean {
    return this.#wanted && !this.#inFront;
  }

  #apply(session: Session): void {
    const sent = this.#on ? session.send('Page.startScreencast', TINY) : session.send('Page.stopScreencast');
    // Chrome refuses while the tab is between two documents, as a new popup is.
    sent.catch(() => this.#tab.session.once('any', () => this.#apply(session)));
  }
}
