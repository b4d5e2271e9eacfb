import type { Dispose } from '../../../../core/emitter.ts';
import { cookieParam } from '../../../../core/logins/site-data.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { LoginHome } from '../logins/login-home.ts';
import type { BrowserContexts } from './browser-contexts.ts';

/** Responses that set cookies within this time are saved together. */
const BURST_MS = 300;

/** Gets cookies on to the disk. Chrome itself writes them every 30 s, so a crash would lose a login made since. */
export class CookieFlusher {
  readonly #browserTarget: BrowserTarget;
  readonly #tabs: Tabs;
  readonly #contexts: BrowserContexts;
  readonly #viewers = new Set<{ lane?: LaneId }>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(browserTarget: BrowserTarget, tabs: Tabs, contexts: BrowserContexts, profile: LoginHome) {
    this.#browserTarget = browserTarget;
    this.#tabs = tabs;
    this.#contexts = contexts;
    profile.on('written', (area) => area === 'cookies' && this.#writeProfile());
    tabs.on('opened', ({ events, adopted, lane }) => {
      events.on('wireHeaders', (_, side, headers) => {
        if (side === 'received' && Object.keys(headers).some((name) => /^set-cookie$/i.test(name)))
          this.#flushSoon(lane);
      });
      // An adopted tab may have been sent cookies while there was no connection.
      if (adopted) this.#flushSoon(lane);
    });
  }

  /** A person at a viewer may change the lane's cookies at any moment, so each flush saves them meanwhile. */
  includeViewer(lane: LaneId | undefined): Dispose {
    const viewer = { lane };
    this.#viewers.add(viewer);
    return () => this.#viewers.delete(viewer);
  }

  async flush(): Promise<void> {
    for (const { lane } of this.#viewers) this.#contexts.markDirty(lane);
    this.#writeProfile();
    await this.#browserTarget.ping();
  }

  /** Sets each of the profile's cookies again, so that Chrome encrypts it with the key of its present password store. */
  async rewrite(): Promise<void> {
    const cookies = (await this.#browserTarget.cookies()).filter((cookie) => !cookie.partitionKeyOpaque);
    await this.#browserTarget.setCookies(cookies.map(cookieParam));
    await this.flush();
  }

  /** Chrome writes the profile's cookies at once when it is asked to clear some, even if there are none to clear. */
  #writeProfile(): void {
    const nothing = { origin: 'https://flush.pillion.invalid', storageTypes: 'cookies' };
    this.#tabs.sessionInProfile()?.post('Storage.clearDataForOrigin', nothing);
  }

  #flushSoon(lane: LaneId): void {
    this.#contexts.markDirty(lane);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.flush().catch(ignoreClosed);
    }, BURST_MS);
  }
}
