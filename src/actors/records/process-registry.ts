import { PillionError } from '../../core/fault.ts';
import type { Stored } from '../../core/stored/formats.ts';
import type { Paths } from '../paths.ts';
import { isRunning } from '../processes/processes.ts';
import { straysOf } from '../processes/strays.ts';
import type { Store } from './store.ts';

type Processes = Stored['processes.json'];

/** Records the started processes in processes.json, so that the next supervisor finds them if this one is killed. */
export class ProcessRegistry {
  readonly #store: Store;
  #processes: Processes;

  constructor(store: Store) {
    this.#store = store;
    this.#processes = store.open('processes.json') ?? unrecorded(store.paths);
  }

  read(): Processes {
    return this.#processes;
  }

  /** Never throws. If the file cannot be written, this supervisor still remembers the processes and stops them. */
  record(change: Partial<Processes>): void {
    this.#processes = { ...this.#processes, ...change };
    this.#store.keep('processes.json', this.#processes);
  }

  /** Throws if the file cannot be written, since Chrome would damage its profile on such a disk. */
  requireWritable(): void {
    const problem = this.#store.keep('processes.json', this.#processes);
    if (problem) throw new PillionError(problem);
  }

  /** The Chrome and display that an earlier supervisor left, if all of them still run. */
  survivors() {
    const { chrome, display, displayFacts, settings } = this.#processes;
    if (!chrome?.endpoint || !displayFacts || ![chrome, ...display].every(isRunning)) return undefined;
    return { chrome: { pid: chrome.pid, endpoint: chrome.endpoint }, display: displayFacts, settings };
  }
}

/** Rebuilds a lost processes.json from the running processes. That is enough to stop them, but not to adopt them. */
export function unrecorded(paths: Paths): Processes {
  const strays = straysOf(paths);
  const named = (wanted: (name: string) => boolean) =>
    strays.filter(({ name }) => wanted(name)).map(({ pid, born }) => ({ pid, born }));
  return { version: 1, chrome: named((name) => name === 'chrome')[0], display: named((name) => name !== 'chrome') };
}
