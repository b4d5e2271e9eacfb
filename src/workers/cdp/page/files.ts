import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fault, messageOf, PillionError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';

/** The folders in which a call may read and write. Relative paths start at the first. */
export class Files {
  readonly #folders: string[];

  constructor(folders: string[]) {
    this.#folders = folders;
  }

  /** The real path of a file that a caller named, which need not exist, if it lies in one of the folders. */
  async allowed(given: string): Promise<string> {
    const named = given.startsWith('file:') ? fileURLToPath(given) : given.replace(/^~(?=$|[/\\])/, () => os.homedir());
    const file = await realPath(path.resolve(this.#folders[0] ?? '', named)).catch((cause) => {
      throw new PillionError(
        fault('BAD_ARGUMENT', `${quote(given, 500)} is no usable path: ${quote(messageOf(cause))}`, 'correct it'),
        { cause },
      );
    });
    for (const folder of this.#folders) {
      const within = path.relative(await realPath(folder), file);
      if (within.split(path.sep)[0] !== '..' && !path.isAbsolute(within)) return file;
    }
    const next = `use a path in ${this.#folders.map((folder) => quote(folder, 500)).join(' or ')}, or start the server with --files`;
    throw new PillionError(fault('PATH_NOT_ALLOWED', `${quote(given, 500)} leads outside the allowed folders`, next));
  }

  /** Writes a file that `saveTo` named, and gives its path. */
  async save(given: string, content: string | Buffer): Promise<string> {
    const file = await this.allowed(given);
    try {
      await fs.mkdir(path.dirname(file), { recursive: true });
      await fs.writeFile(file, content);
      return file;
    } catch (cause) {
      throw new PillionError(
        fault('BAD_ARGUMENT', `saveTo: ${quote(messageOf(cause), 500)}`, 'name a file that can be written'),
        { cause },
      );
    }
  }
}

/** Follows links as far as the path exists, and a last link even if it leads to nothing yet. */
async function realPath(file: string): Promise<string> {
  try {
    return await fs.realpath(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const folder = await realPath(path.dirname(file));
    const link = await fs.readlink(file).catch(() => undefined);
    return link ? realPath(path.resolve(folder, link)) : path.join(folder, path.basename(file));
  }
}
