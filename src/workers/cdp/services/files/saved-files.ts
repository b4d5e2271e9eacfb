import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';

const VERSION = 1;

/**
 * Writes files without ever replacing one of the person's. For each file that it writes, it keeps a record of the
 * content in `folder`, so a file counts as Pillion's own only until someone changes it.
 */
export class SavedFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Rejects with the code `EEXIST` if something else is in the file's place. */
  async write(file: string, content: string | Buffer, mode?: number): Promise<void> {
    const record = path.join(this.#folder, `${sha256(file)}.json`);
    const [replaces] = await Promise.all([
      isUnchanged(file, record),
      fs.mkdir(path.dirname(file), { recursive: true }),
      fs.mkdir(this.#folder, { recursive: true, mode: 0o700 }),
    ]);
    if (replaces && mode) await fs.chmod(file, mode);
    await fs.writeFile(file, content, { mode, flag: replaces ? 'w' : 'wx' });
    await fs.writeFile(record, recordOf(content));
  }
}

async function isUnchanged(file: string, record: string): Promise<boolean> {
  try {
    return (await fs.readFile(record, 'utf8')) === recordOf(await fs.readFile(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
}

function recordOf(content: string | Buffer): string {
  return JSON.stringify({ version: VERSION, sha256: sha256(content) });
}

function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
