import type { ContextOptions } from '../../../../core/guards/rules.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { BrowserContext, type ContextDependencies } from './browser-context.ts';
import { CookieStore } from './cookie-store.ts';

/** The browser contexts besides the profile. Lanes that give the same name share one, and it ends with the last of them. */
export class BrowserContexts {
  readonly #dependencies: ContextDependencies;
  readonly #byLane = new Map<LaneId, BrowserContext>();
  readonly #cookieStores = new Map<string, CookieStore>();

  constructor(dependencies: ContextDependencies) {
    this.#dependencies = dependencies;
    // Chrome releases the requests that it had paused for this connection, so only the proxies can still stop them.
    dependencies.browserTarget.onDisconnected(() => {
      for (const context of this.all()) context.stopTraffic();
    });
  }

  all(): BrowserContext[] {
    return [...new Set(this.#byLane.values())];
  }

  join(lane: LaneId, options: ContextOptions): BrowserContext {
    const context =
      this.all().find((other) => other.options.name === options.name) ??
      new BrowserContext(this.#dependencies, options, this.#cookieStoreFor(options));
    this.#byLane.set(lane, context);
    return context;
  }

  async leave(lane: LaneId): Promise<void> {
    const context = this.#byLane.get(lane);
    this.#byLane.delete(lane);
    if (context && !this.all().includes(context)) await context.close();
  }

  /** Notes that a lane may have changed its cookies. */
  markDirty(lane: LaneId | undefined): void {
    const context = this.#byLane.get(lane ?? '');
    if (context) context.dirty = true;
  }

  #cookieStoreFor({ kept, tenant }: ContextOptions): CookieStore | undefined {
    if (!kept || !tenant) return undefined;
    if (!this.#cookieStores.has(tenant.id)) this.#cookieStores.set(tenant.id, new CookieStore(tenant.cookies));
    return this.#cookieStores.get(tenant.id);
  }
}
