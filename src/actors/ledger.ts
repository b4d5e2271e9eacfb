import type { Paths } from './paths.ts';
import { load, type Stored, save } from './store.ts';

type Processes = Stored['processes.json'];

/** The processes started for a state folder, on disk: after a supervisor is killed, the next must find them. */
export class Ledger {
  readonly #paths: Paths;
  #processes: Processes;

  constructor(paths: Paths) {
    this.#paths = paths;
    this.#processes = load(paths, 'processes.json') ?? { version: 1, display: [] };
  }

  read(): Processes {
    return this.#processes;
  }

  record(change: Partial<Processes>): void {
    this.#processes = { ...this.#processes, ...change };
    save(this.#paths, 'processes.json', this.#processes);
  }
}
