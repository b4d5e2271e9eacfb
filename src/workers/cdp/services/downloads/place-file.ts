import { linkSync, mkdirSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ignoreCodes } from '../../../../core/fault.ts';
import { MAX_NAME_BYTES, safeFileName } from '../../../../core/file-name.ts';

// Neither function replaces a file: a name that is taken gets a number. Both return the path that they used.

/** Room for the number that a taken name gets. */
const NUMBER_BYTES = 15;

/** Links a download into a folder, under a safe form of the name that the site suggested. */
export function linkInto(from: string, folder: string, suggested: string): string {
  const name = safeFileName(suggested, MAX_NAME_BYTES - NUMBER_BYTES) || 'download';
  mkdirSync(folder, { recursive: true });
  const names = namesFor(path.join(folder, name));
  for (;;) {
    const file = names.next().value;
    try {
      // A link fails where a rename would overwrite.
      linkSync(from, file);
      return file;
    } catch (error) {
      ignoreCodes('EEXIST')(error);
    }
  }
}

/** Moves a download to a path, or into it if it is a folder. */
export async function moveTo(from: string, place: string): Promise<string> {
  const isFolder = place.endsWith('/') || (await fs.stat(place).catch(ignoreCodes('ENOENT')))?.isDirectory();
  const wanted = isFolder ? path.join(place, path.basename(from)) : place;
  if (wanted === (await fs.realpath(from))) return from;
  await fs.mkdir(path.dirname(wanted), { recursive: true });
  const names = namesFor(wanted);
  for (;;) {
    const file = names.next().value;
    // A link costs nothing, but cannot cross to another disk.
    const put = fs.link(from, file).catch(() => fs.copyFile(from, file, fs.constants.COPYFILE_EXCL));
    if (!(await put.then(() => true, ignoreCodes('EEXIST')))) continue;
    await fs.rm(from);
    return file;
  }
}

/** `a.txt`, `a (1).txt`, `a (2).txt` and so on. */
function* namesFor(file: string): Generator<string, never> {
  const ending = /\.tar\.\w+$/.exec(file)?.[0] ?? path.extname(file);
  const stem = file.slice(0, file.length - ending.length);
  for (let copy = 0; ; copy++) yield copy ? `${stem} (${copy})${ending}` : file;
}
