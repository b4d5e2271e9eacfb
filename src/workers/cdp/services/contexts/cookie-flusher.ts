import type { LaneId } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Session } from '../../connection/session.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { NO_BODIES } from '../walls/responses.ts';
import type { BrowserContexts } from './browser-contexts.ts';

/** A burst of responses is written once. */
const BURST_MS = 300;

/** Gets cookies on to the disk. Chrome writes them every 30 s, and a crash would lose a login made since. */
export class CookieFlusher {
  readonly #connection: Connection;
  readonly #tabs: Tabs;
  readonly #contexts: BrowserContexts;
  #due?: ReturnType<typeof setTimeout>;

  constructor(connection: Connection, tabs: Tabs, contexts: BrowserContexts) {
    this.#contexts = contexts;
    this.#connection = connection;
    this.#tabs = tabs;
    tabs.on('opened', ({ session, adopted, lane }) => {
      this.#listen(session, lane);
      // Nobody heard what it was sent while there was no connection.
      if (adopted) this.#flushSoon(lane);
    });
  }

  /** Chrome writes at once when a page asks it to clear some cookies, even if there are none. */
  async flush(): Promise<void> {
    this.#contexts.keep();
    const { root } = this.#connection;
    const page = this.#tabs.sessionInProfile();
    const nothing = { origin: 'https://flush.pillion.invalid', storageTypes: 'cookies' };
    page?.send('Storage.clearDataForOrigin', nothing).catch(alreadyGone);
    await root.send('Browser.getVersion');
  }

  #flushSoon(lane: LaneId): void {
    this.#contexts.markDirty(lane);
    this.#due ??= setTimeout(() => {
      this.#due = undefined;
      this.flush().catch(alreadyGone);
    }, BURST_MS);
  }

  #listen(session: Session, lane: LaneId): void {
    session.on('Network.responseReceivedExtraInfo', ({ headers }) => {
      if (Object.keys(headers).some((name) => name.toLowerCase() === 'set-cookie')) this.#flushSoon(lane);
    });
    session.on('child', (frame) => {
      frame.send('Network.enable', NO_BODIES).catch(alreadyGone);
      this.#listen(frame, lane);
    });
  }
}
