import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { codedError, ignoreCodes, messageOf, PillionError } from '../../../../core/fault.ts';
import { type Mask, maskJson } from '../../../../core/secrets/mask.ts';
import { quote } from '../../../../core/text.ts';
import { type Quota, withinQuota } from '../../../../platform/quota.ts';
import { writeOwnFile } from './saved-files.ts';

/** The folders in which a call may read and write. Relative paths start at the first. */
export class AllowedFiles {
  readonly #folders: string[];
  readonly #state: string;
  readonly #mask: Mask;
  readonly #sealed: boolean;
  readonly #quota?: Quota;

  /** `sealed` is for a hosted key, whose errors must not reveal what else is on the server's disk. */
  constructor(
    folders: string[],
    state: string,
    mask: Mask,
    { sealed = false, quota }: { sealed?: boolean; quota?: Quota } = {},
  ) {
    this.#quota = quota;
    this.#sealed = sealed;
    this.#state = state;
    this.#mask = mask;
    this.#folders = [...new Set(folders)];
  }

  /** The real path of a file that a caller named, which need not exist, if it lies in one of the folders. */
  async allowed(given: string): Promise<string> {
    const named = given.startsWith('file:') ? fileURLToPath(given) : given.replace(/^~(?=$|[/\\])/, () => os.homedir());
    const [first = ''] = this.#folders;
    if (this.#sealed && !(path.resolve(first, named) + path.sep).startsWith(first + path.sep)) {
      const what = `${quote(given, 500)} leads outside this key's downloads`;
      throw codedError('PATH_NOT_ALLOWED', what, 'give a plain name, such as "page.txt"');
    }
    const file = await realPath(path.resolve(first, named)).catch((cause) => {
      throw codedError(
        'BAD_ARGUMENT',
        `${quote(given, 500)} is no usable path: ${quote(messageOf(cause))}`,
        'correct it',
        { cause },
      );
    });
    const holders = (await Promise.all(this.#folders.map(realPath))).filter((folder) => holds(folder, file));
    // An allowed folder may hold the state folder, but the profile and the lock stay out of reach.
    const own = holds(this.#state, file) && !holds(path.join(this.#state, 'results'), file);
    if (holders.some((folder) => !own || !holds(folder, this.#state))) return file;
    if (holders.length > 0) {
      const what = `${quote(given, 500)} is one of Pillion's own files`;
      throw codedError('PATH_NOT_ALLOWED', what, 'use a path outside its state folder');
    }
    const next = `use a path in ${this.#folders.map((folder) => quote(folder, 500)).join(' or ')}, or start the server with --files`;
    throw codedError('PATH_NOT_ALLOWED', `${quote(given, 500)} leads outside the allowed folders`, next);
  }

  /** Writes a file that `saveTo` named, with the stored secrets masked in its text, and gives its path. */
  save(given: string, content: string | Buffer): Promise<string> {
    return this.#write(given, typeof content === 'string' ? this.#mask(content) : content);
  }

  /** Like `save`, for JSON that may hold logins, so only its owner may read the file. */
  saveJson(given: string, value: object): Promise<string> {
    return this.#write(given, `${maskJson(JSON.stringify(value, null, 2), this.#mask)}\n`, 0o600);
  }

  masks(value: object): boolean {
    const json = JSON.stringify(value);
    return this.#mask(json) !== json;
  }

  async #write(given: string, content: string | Buffer, mode?: number): Promise<string> {
    const file = await this.allowed(given);
    try {
      const write = () => writeOwnFile(path.join(this.#state, 'saved'), file, content, mode);
      await withinQuota(this.#quota, Buffer.byteLength(content), write);
      return file;
    } catch (cause) {
      if (cause instanceof PillionError) throw cause;
      const { code, syscall } = cause as NodeJS.ErrnoException;
      if (code === 'EEXIST' && syscall === 'open') {
        const what = `${quote(file, 500)} exists, and is not as Pillion wrote it, so it was not replaced`;
        throw codedError('FILE_EXISTS', what, 'give another name', { cause });
      }
      throw codedError('BAD_ARGUMENT', `saveTo: ${quote(messageOf(cause), 500)}`, 'name a file that can be written', {
        cause,
      });
    }
  }
}

function holds(folder: string, file: string): boolean {
  const within = path.relative(folder, file);
  return within.split(path.sep)[0] !== '..' && !path.isAbsolute(within);
}

/** Follows links as far as the path exists, and a last link even if it leads to nothing yet. */
async function realPath(file: string): Promise<string> {
  const real = await fs.realpath(file).catch(ignoreCodes('ENOENT'));
  if (real) return real;
  const folder = await realPath(path.dirname(file));
  const link = await fs.readlink(file).catch(ignoreCodes('ENOENT', 'EINVAL'));
  return link ? realPath(path.resolve(folder, link)) : path.join(folder, path.basename(file));
}
