import type { Dispose } from '../../../../core/emitter.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tabs } from '../../targets/tabs.ts';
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

  constructor(browserTarget: BrowserTarget, tabs: Tabs, contexts: BrowserContexts) {
    this.#browserTarget = browserTarget;
    this.#tabs = tabs;
    this.#contexts = contexts;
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
    for (const context of this.#contexts.all().filter(({ dirty }) => dirty)) {
      context.dirty = false;
      void context.saveCookies();
    }
    for (const { lane } of this.#viewers) this.#contexts.markDirty(lane);
    // Chrome writes the profile's cookies at once when it is asked to clear some, even if there are none to clear.
    const nothing = { origin: 'https://flush.pillion.invalid', storageTypes: 'cookies' };
    this.#tabs.sessionInProfile()?.post('Storage.clearDataForOrigin', nothing);
    await this.#browserTarget.ping();
  }

  #flushSoon(lane: LaneId): void {
    this.#contexts.markDirty(lane);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.flush().catch(ignoreClosed);
    }, BURST_MS);
  }
}
