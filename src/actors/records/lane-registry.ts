import type { SnapshotFrom } from 'xstate';
import type { Fault } from '../../core/fault.ts';
import type { Registry } from '../../core/stored/registry.ts';
import { laneFacts } from '../../machines/lane-facts.ts';
import type { supervisorMachine } from '../../machines/supervisor.ts';
import type { Services } from '../effects/services.ts';
import type { Store } from './store.ts';

const REMEMBERED_ENDINGS = 50;

/** Keeps lanes.json in step with the lanes. */
export class LaneRegistry {
  readonly #store: Store;
  readonly #services: Services;
  #written?: { exact: string; rough: string };

  constructor(store: Store, services: Services) {
    this.#store = store;
    this.#services = services;
  }

  /** Writes only what has changed, and gives the reason if it cannot. `roughly` passes over a deadline's seconds. */
  keep({ context }: SnapshotFrom<typeof supervisorMachine>, roughly = false): Fault | undefined {
    const lanes = [...context.lanes.values()].map((actor) => {
      const facts = laneFacts(actor.getSnapshot());
      return { ...facts, ...this.#services.of(facts.lane).cdp.holdings.of(facts.lane, facts.tabs) };
    });
    const ended = [...context.ended].slice(-REMEMBERED_ENDINGS);
    const registry: Registry = { version: 1, lastTab: this.#services.cdp.holdings.lastTab, lanes, ended };
    const text = (unitMs: number) =>
      JSON.stringify({
        ...registry,
        lanes: lanes.map((lane) => ({ ...lane, deadline: Math.floor(lane.deadline / unitMs) })),
      });
    const rough = text(60_000);
    if (roughly && rough === this.#written?.rough) return undefined;
    const exact = text(1);
    if (exact === this.#written?.exact) return undefined;
    const problem = this.#store.keep('lanes.json', registry);
    this.#written = problem ? undefined : { exact, rough };
    return problem;
  }
}
