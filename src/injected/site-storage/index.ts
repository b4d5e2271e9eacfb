import type { Change, Contents, StorageKind } from '../../core/logins/site-data.ts';
import { readDatabases } from './read-databases.ts';
import { writeDatabases } from './write-databases.ts';

// This runs in an empty, hidden document of the origin, where none of the site's own code does.

export async function read(origin: string, kind: StorageKind): Promise<Contents> {
  requireOrigin(origin);
  if (kind === 'indexedDB') return readDatabases();
  const { key, getItem } = Storage.prototype;
  const keys = Array.from({ length: localStorage.length }, (_, index) => key.call(localStorage, index) ?? '');
  return { entries: keys.map((name) => [name, getItem.call(localStorage, name) ?? '']) };
}

export async function write(origin: string, kind: StorageKind, changes: Change[]): Promise<void> {
  requireOrigin(origin);
  if (kind === 'indexedDB') return writeDatabases(changes);
  // Deleting comes first, to make room under the quota.
  for (const [key, value] of changes) if (value === null) localStorage.removeItem(key);
  for (const [key, value] of changes) if (value !== null) localStorage.setItem(key, value);
}

/** Chrome may have upgraded an http address, or shown an error page. */
function requireOrigin(origin: string): void {
  if (window.origin !== origin) throw new Error('Chrome opened another origin in its place');
}
