import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ignoreCodes, logError } from '../core/fault.ts';
import { type Quota, withinQuota } from '../platform/quota.ts';

/** Where results that are too long for a reply go. A hosted key's count against its quota, and are its own to delete. */
export interface Results {
  folder: string;
  quota?: Quota;
}

const KEPT_MS = 7 * 24 * 3600 * 1000;
const KEPT_BYTES = 200e6;
const OWN_NAME = /^[0-9a-f]{16}\.json$/;

/** Writes a result to a new file, and gives its path. */
export async function writeResult({ folder, quota }: Results, json: string): Promise<string> {
  const [file, size] = [path.join(folder, `${randomBytes(8).toString('hex')}.json`), Buffer.byteLength(json)];
  try {
    await fs.mkdir(folder, { recursive: true });
    if (!quota) await deleteOld(folder, KEPT_BYTES - size).catch(logError);
    await withinQuota(quota, size, () => fs.writeFile(file, json, { mode: 0o600 }));
    return file;
  } catch (error) {
    await fs
      .rm(file, { force: true })
      .catch(ignoreCodes('ENOTDIR', 'EACCES', 'EROFS'))
      .catch(logError);
    throw error;
  }
}

/** Keeps the latest results that fit in `room` bytes, unless they are too old. */
async function deleteOld(folder: string, room: number): Promise<void> {
  const describe = async (file: string) => {
    const stats = await fs.lstat(file).catch(ignoreCodes('ENOENT'));
    return stats?.isFile() ? { file, size: stats.size, written: stats.mtimeMs } : [];
  };
  const files = (await fs.readdir(folder)).filter((name) => OWN_NAME.test(name)).map((name) => path.join(folder, name));
  const results = (await Promise.all(files.map(describe))).flat();
  let total = 0;
  for (const { file, size, written } of results.toSorted((a, b) => b.written - a.written)) {
    total += size;
    if (total > room || Date.now() - written > KEPT_MS) await fs.rm(file, { force: true });
  }
}
