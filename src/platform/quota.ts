import fs from 'node:fs/promises';
import path from 'node:path';
import { codedError, ignoreCodes } from '../core/fault.ts';

/** How much a hosted key's folder may hold. */
export interface Quota {
  folder: string;
  megabytes: number;
}

/** A file takes at least one block of the disk, so that empty ones are limited too. */
const BLOCK_BYTES = 4096;
/** The end of each folder's latest write. */
const lastWrites = new Map<string, Promise<unknown>>();

/** Rejects with `QUOTA_EXCEEDED` unless the folder has room for files of these sizes. */
export async function requireRoom({ folder, megabytes }: Quota, sizes: number[]): Promise<void> {
  const names = (await fs.readdir(folder, { recursive: true }).catch(ignoreCodes('ENOENT'))) ?? [];
  const entries = await Promise.all(
    names.map((name) => fs.lstat(path.join(folder, name)).catch(ignoreCodes('ENOENT'))),
  );
  const held = entries.flatMap((stats) => (stats?.isFile() ? stats.size : []));
  if ([...held, ...sizes].reduce((sum, size) => sum + Math.max(size, BLOCK_BYTES), 0) <= megabytes * 1e6) return;
  const next = 'delete some at the downloads address in browserStatus, or have PILLION_KEY_MB raised';
  throw codedError('QUOTA_EXCEEDED', `this key's files would take more than its ${megabytes} MB`, next);
}

/** Writes a file of this size if there is room. A thread's writes take turns, so that two cannot count on the same room. */
export async function withinQuota<Value>(
  quota: Quota | undefined,
  size: number,
  write: () => Value,
): Promise<Awaited<Value>> {
  if (!quota) return await write();
  const turn = Promise.allSettled([lastWrites.get(quota.folder)]);
  const written = turn.then(() => requireRoom(quota, [size])).then(write);
  lastWrites.set(quota.folder, written);
  return await written;
}
