import type { ContextOptions } from '../../../../core/guards/rules.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { BrowserContext, type ContextDependencies } from './browser-context.ts';

/** The browser contexts besides the profile. Lanes that give the same name share one, and it ends with the last of them. */
export class BrowserContexts {
  readonly #dependencies: ContextDependencies;
  readonly #byLane = new Map<LaneId, BrowserContext>();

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
      new BrowserContext(this.#dependencies, options);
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
    if (context) context.logins?.markDirty('cookies');
    else this.#dependencies.logins.profile.changed('cookies');
  }
}
