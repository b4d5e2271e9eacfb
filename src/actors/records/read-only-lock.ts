import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type { Paths } from '../paths.ts';
import { read, save } from './stored-files.ts';

interface LockState {
  locked: boolean;
  /** When a lock that was lifted for a while closes again, in milliseconds since 1970. */
  closesAt?: number;
}

/** The file is the lock, so that it needs no supervisor and outlasts any. One that cannot be read counts as closed. */
export function lockState(paths: Paths): LockState {
  try {
    const stored = read(paths, 'lock.json');
    if (stored === undefined) return { locked: false };
    const closesAt = stored === 'damaged' ? 0 : stored.from;
    return closesAt <= Date.now() ? { locked: true } : { locked: false, closesAt };
  } catch {
    return { locked: true };
  }
}

export function lockFrom(paths: Paths, from: number): void {
  save(paths, 'lock.json', { version: 1, from });
}

export function removeLock(paths: Paths): void {
  fs.rmSync(paths.file('lock.json'), { force: true });
}

/** The supervisor's view of the lock. It emits `closed` so that what is under way can be stopped. */
export class Lock extends EventEmitter<{ closed: [] }> {
  readonly #paths: Paths;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(paths: Paths) {
    super();
    this.setMaxListeners(0);
    this.#paths = paths;
    this.review();
  }

  get closed(): boolean {
    return lockState(this.#paths).locked;
  }

  /** Takes note of a change to the file. */
  review(): void {
    clearTimeout(this.#timer);
    const { locked, closesAt } = lockState(this.#paths);
    if (locked) this.emit('closed');
    if (closesAt) this.#timer = setTimeout(() => this.review(), Math.min(closesAt - Date.now(), 60_000)).unref();
  }
}
