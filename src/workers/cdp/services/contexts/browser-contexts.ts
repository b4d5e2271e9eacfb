import type { ContextOptions } from '../../../../core/guards/rules.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import type { Browser } from '../../browser.ts';
import { BrowserContext } from './browser-context.ts';
import { CookieStore } from './cookie-store.ts';

/** The cookie jars besides the profile, by name. One lasts as long as a lane uses it. */
export class BrowserContexts {
  readonly #browser: Browser;
  readonly #byLane = new Map<LaneId, BrowserContext>();
  readonly #kept = new Map<string, CookieStore>();

  constructor(browser: Browser) {
    this.#browser = browser;
    // Chrome lets go of the requests that it was holding for this connection.
    browser.connection.root.once('gone', () => {
      for (const jar of this.#byLane.values()) jar.cutOff();
    });
  }

  join(lane: LaneId, spec: ContextOptions): BrowserContext {
    const jar =
      [...this.#byLane.values()].find((other) => other.spec.name === spec.name) ??
      new BrowserContext(this.#browser, spec, this.#keptFor(spec));
    this.#byLane.set(lane, jar);
    return jar;
  }

  async leave(lane: LaneId): Promise<void> {
    const jar = this.#byLane.get(lane);
    this.#byLane.delete(lane);
    if (jar && ![...this.#byLane.values()].includes(jar)) await jar.end();
  }

  /** Whether a browser context is a jar with a fence. */
  fences(context: string | undefined): boolean {
    return !!context && [...this.#byLane.values()].some((jar) => jar.context === context && jar.spec.fence);
  }

  /** Notes that a lane may have changed its cookies. */
  markDirty(lane: LaneId | undefined): void {
    const jar = this.#byLane.get(lane ?? '');
    if (jar) jar.dirty = true;
  }

  /** Saves the keys' cookies that may have changed. A person at a viewer may change them at any moment. */
  keep(): void {
    const dirty = [...new Set(this.#byLane.values())].filter((jar) => jar.dirty);
    for (const jar of dirty) {
      jar.dirty = false;
      void jar.keep();
    }
    for (const { lane } of this.#browser.screens) this.markDirty(lane);
  }

  #keptFor({ kept, tenant }: ContextOptions): CookieStore | undefined {
    if (!kept || !tenant) return undefined;
    if (!this.#kept.has(tenant.id)) this.#kept.set(tenant.id, new CookieStore(tenant.cookies));
    return this.#kept.get(tenant.id);
  }

  /** Takes up the jars of an earlier worker, before any new one can take their ports. */
  async adopt(): Promise<void> {
    const browser = this.#browser;
    const kept = new Map<BrowserContext, boolean>();
    for (const [id, { jar: spec, context, ports }] of Object.entries(browser.settings.held.lanes)) {
      if (!spec || !context) continue;
      const lane = browser.lane({ lane: id, jar: spec });
      const jar = this.join(id, spec);
      if (!kept.has(jar)) kept.set(jar, await jar.adopt({ context, ports }));
      if (kept.get(jar)) continue;
      lane.notice("the lane's guard could not be put back round its tabs, so they were closed; its cookies are kept");
      await lane.context();
    }
  }
}
