import fs from 'node:fs';
import type { Paths } from '../paths.ts';
import { read, save } from './stored-files.ts';

// lock.json lets the lock be set with no supervisor running, and outlast one. A supervisor reads it as it starts and
// whenever a command or client connects. Its machine holds the lock in between.

/** The time from which the browser is locked, in epoch milliseconds. A file that cannot be read counts as locked. */
export function lockedFrom(paths: Paths): number | undefined {
  try {
    const stored = read(paths, 'lock.json');
    return stored === 'damaged' ? 0 : stored?.from;
  } catch {
    return 0;
  }
}

export function lockFrom(paths: Paths, from: number): void {
  save(paths, 'lock.json', { version: 1, from });
}

export function removeLock(paths: Paths): void {
  fs.rmSync(paths.file('lock.json'), { force: true });
}
