import fs from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { MAIN_BROWSER } from '../../../../core/browser/source.ts';
import { codedError, ignoreCodes, type PillionError } from '../../../../core/fault.ts';
import { decryptLogins, encryptLogins, type LoginKey, loginFileOf } from '../../../../core/logins/login-file.ts';
import {
  type Area,
  type Change,
  type Contents,
  cookieOf,
  type Entry,
  withChanges,
} from '../../../../core/logins/site-data.ts';
import type { LoginStore } from './login-store.ts';

// This file is imported on first use, because its schemas would slow the start of every worker.

/** What one key's localStorage and IndexedDB may take on the disk. */
const MAX_STORAGE_BYTES = 200_000_000;

/** A hosted key's logins in one browser, as encrypted files in its tenant's folder. */
export class TenantStore implements LoginStore {
  readonly #folder: string;
  readonly #key: LoginKey;
  readonly #prefix: string;

  constructor(folder: string, key: LoginKey, browser: string) {
    this.#folder = folder;
    this.#key = key;
    this.#prefix = browser === MAIN_BROWSER ? '' : `${browser}: `;
  }

  async read(area: Area, warn: (notice: string) => void): Promise<Contents> {
    const file = await this.#fileOf(area);
    const text = await fs.readFile(file, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
      if (code !== 'ENOENT') throw unusable(`cannot be read (${code})`, `mend its ${path.basename(file)}`);
    });
    if (text === undefined) return { entries: [] };
    const saved = await decryptLogins(text, [this.#key]);
    if (saved === 'newer') throw unusable('were written by a newer Pillion', 'upgrade Pillion');
    if (saved === 'damaged') {
      await fs.rename(file, `${file}.damaged`);
      warn(`this key's saved ${area} were damaged and have been set aside, so sites will ask for their logins again`);
      return { entries: [] };
    }
    if ('otherTenant' in saved)
      throw unusable('are encrypted for another key', 'restart the server with that key in PILLION_RETIRED_KEYS');
    // An earlier version's folder may have been copied here since the server started.
    if (!saved.tenant) await this.#save(area, saved.entries);
    return { entries: area === 'cookies' ? saved.entries.filter(isUnexpired) : saved.entries };
  }

  async write(area: Area, changes: Change[], now: ReadonlyMap<string, string>): Promise<Change[]> {
    await this.#save(area, [...withChanges(now, changes)]);
    return changes;
  }

  async #save(area: Area, entries: Entry[]): Promise<void> {
    const file = await this.#fileOf(area);
    if (entries.length === 0) return fs.rm(file, { force: true });
    const text = await encryptLogins({ name: this.#prefix + area, entries }, this.#key);
    await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    if (area !== 'cookies' && (await sizeBeside(file)) + text.length > MAX_STORAGE_BYTES)
      throw new Error(`this key's saved storage has reached its ${MAX_STORAGE_BYTES / 1e6} MB`);
    await writeFileAtomic(file, text, { mode: 0o600 });
  }

  async #fileOf(area: Area): Promise<string> {
    return path.join(this.#folder, await loginFileOf(this.#prefix + area, this.#key));
  }
}

function isUnexpired(entry: Entry): boolean {
  const { expires } = cookieOf(entry);
  return expires === undefined || expires * 1000 > Date.now();
}

/** The size of the other files in a file's folder. */
async function sizeBeside(file: string): Promise<number> {
  const folder = path.dirname(file);
  const others = (await fs.readdir(folder)).filter((name) => name !== path.basename(file));
  const stats = await Promise.all(others.map((name) => fs.stat(path.join(folder, name)).catch(ignoreCodes('ENOENT'))));
  return stats.reduce((sum, each) => sum + (each?.size ?? 0), 0);
}

function unusable(why: string, cure: string): PillionError {
  const next = `use an isolated lane, or ask the operator to ${cure}`;
  return codedError('STATE_UNUSABLE', `this key's saved logins ${why}`, next);
}
