import { alreadyGone } from '../../core/within.ts';
import type { Connection } from './connection.ts';
import type { Session } from './session.ts';
import type { Tabs } from './tabs.ts';
import { NO_BODIES } from './walls/responses.ts';

/** A burst of responses is written once. */
const BURST_MS = 300;

/** Gets cookies on to the disk. Chrome writes them every 30 s, and a crash would lose a login made since. */
export class Cookies {
  readonly #connection: Connection;
  readonly #tabs: Tabs;
  #due?: ReturnType<typeof setTimeout>;

  constructor(connection: Connection, tabs: Tabs) {
    this.#connection = connection;
    this.#tabs = tabs;
    tabs.on('opened', ({ session, adopted }) => {
      this.#listen(session);
      // Nobody heard what it was sent while there was no connection.
      if (adopted) this.#flushSoon();
    });
  }

  /** Chrome writes at once when a page asks it to clear some cookies, even if there are none. */
  async flush(): Promise<void> {
    const { root } = this.#connection;
    const page = this.#tabs.sessionInProfile();
    const nothing = { origin: 'https://flush.pillion.invalid', storageTypes: 'cookies' };
    page?.send('Storage.clearDataForOrigin', nothing).catch(alreadyGone);
    await root.send('Browser.getVersion');
  }

  #flushSoon(): void {
    this.#due ??= setTimeout(() => {
      this.#due = undefined;
      this.flush().catch(alreadyGone);
    }, BURST_MS);
  }

  #listen(session: Session): void {
    session.on('Network.responseReceivedExtraInfo', ({ headers }) => {
      if (Object.keys(headers).some((name) => name.toLowerCase() === 'set-cookie')) this.#flushSoon();
    });
    session.on('Target.attachedToTarget', ({ sessionId }) => {
      const frame = this.#connection.session(sessionId);
      frame.send('Network.enable', NO_BODIES).catch(alreadyGone);
      this.#listen(frame);
    });
  }
}
