import { EventEmitter, once } from 'node:events';
import type { CallWatcher } from '../mcp/server.ts';
import { CALLS_PER_KEY } from './limits.ts';
import { log } from './log.ts';
import type { Metrics } from './metrics.ts';
import { Refusal } from './refusal.ts';

/** The tool calls that are under way, by tenant. Each is measured and logged as it ends. */
export class RunningCalls extends EventEmitter<{ none: [] }> {
  draining = false;
  readonly #metrics: Metrics;
  readonly #running = new Map<string, number>();

  constructor(metrics: Metrics) {
    super();
    this.#metrics = metrics;
  }

  requireRoom(tenant: string, more: number): void {
    if (this.draining) throw new Refusal('unavailable', { 'retry-after': 5 });
    if ((this.#running.get(tenant) ?? 0) + more > CALLS_PER_KEY) throw new Refusal('calls', { 'retry-after': 1 });
  }

  watcherFor(tenant: string): CallWatcher {
    return (tool) => {
      const began = performance.now();
      this.#count(tenant, 1);
      return (outcome) => {
        const ms = performance.now() - began;
        this.#metrics.noteCall(tool, outcome, ms);
        log('call', { tenant, tool, outcome, ms: Math.round(ms) });
        this.#count(tenant, -1);
      };
    };
  }

  /** Refuses new calls, and resolves when the last running one has ended. */
  async drain(): Promise<void> {
    this.draining = true;
    if (this.#running.size > 0) await once(this, 'none');
  }

  #count(tenant: string, change: number): void {
    const count = (this.#running.get(tenant) ?? 0) + change;
    if (count > 0) this.#running.set(tenant, count);
    else this.#running.delete(tenant);
    if (this.#running.size === 0) this.emit('none');
  }
}
