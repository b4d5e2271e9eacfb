import type { Fault } from '../../core/fault.ts';
import type { LaneRecord } from '../../core/stored/registry.ts';
import type { LaneId } from '../../core/tabs.ts';
import { type LaneSnapshot, recordOf } from '../../machines/lane-record.ts';
import type { Machines } from '../machines.ts';
import type { Store } from './store.ts';

const REMEMBERED_ENDINGS = 50;
/** A change that no reply reports is written within this time. */
const SAVE_MS = 50;

interface Entry {
  snapshot: LaneSnapshot;
  record: LaneRecord;
  /** The record as text, with its expiry rounded to a minute. */
  rough: string;
}

/** Keeps lanes.json up to date. It serialises only the lanes that have changed, and writes only if a record has. */
export class LaneRegistry {
  readonly #store: Store;
  readonly #machines: Machines;
  readonly #lastTab: BigInt64Array;
  #entries = new Map<LaneId, Entry>();
  #unsaved?: 'expiry' | 'more';
  #timer?: ReturnType<typeof setTimeout>;

  constructor(store: Store, machines: Machines, lastTab: BigInt64Array) {
    this.#store = store;
    this.#machines = machines;
    this.#lastTab = lastTab;
    // What a reply reports is on disk before the caller sees it. A few seconds more of a lane's life can wait.
    machines.on('reply', () => {
      this.#refresh();
      if (this.#unsaved === 'more') this.#write();
    });
    machines.on('inspection', () => {
      this.#timer ??= setTimeout(() => this.save(), SAVE_MS).unref();
    });
  }

  /** Returns the reason if it cannot write. `all` includes unchanged lanes, as a busy one's expiry follows the clock. */
  save(all = false): Fault | undefined {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#refresh(all);
    return this.#unsaved && this.#write();
  }

  #refresh(all = false): void {
    const { lanes } = this.#machines.snapshot.context;
    for (const [lane, actor] of lanes) {
      const [snapshot, old] = [actor.getSnapshot(), this.#entries.get(lane)];
      if (snapshot === old?.snapshot && !all) continue;
      const record = recordOf(snapshot);
      const rough = JSON.stringify({ ...record, deadline: Math.floor(record.deadline / 60_000) });
      this.#entries.set(lane, { snapshot, record, rough });
      if (rough !== old?.rough) this.#unsaved = 'more';
      else if (record.deadline !== old.record.deadline) this.#unsaved ??= 'expiry';
    }
    if (this.#entries.size === lanes.size) return;
    this.#entries = new Map([...this.#entries].filter(([lane]) => lanes.has(lane)));
    this.#unsaved = 'more';
  }

  #write(): Fault | undefined {
    const { ended } = this.#machines.snapshot.context;
    const problem = this.#store.keep('lanes.json', {
      version: 1,
      lastTab: Number(Atomics.load(this.#lastTab, 0)),
      lanes: [...this.#entries.values()].map(({ record }) => record),
      ended: [...ended].slice(-REMEMBERED_ENDINGS).map(([lane, { why }]) => [lane, why]),
    });
    if (!problem) this.#unsaved = undefined;
    return problem;
  }
}
