import fs from 'node:fs/promises';
import path from 'node:path';
import { codedError, ignoreCodes } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import type { AllowedFiles } from './allowed-files.ts';

const MAX_ENTRIES = 10_000;

/** A file or a folder that may be given to a page. */
export interface Upload {
  given: string;
  file: string;
  /** Given for a folder, with the number of links in it. */
  folder?: { links: number };
}

/** Checks a path that a caller wants to upload. A folder passes only if all that it holds would. */
export async function checkUpload(allowed: AllowedFiles, given: string): Promise<Upload> {
  const file = await allowed.allowed(given);
  const stats = await fs.stat(file).catch(() => {
    throw refusal(given, 'does not exist', `check the path, which was taken as ${quote(file, 500)}`);
  });
  if (stats.isDirectory()) return { given, file, folder: await checkFolder(allowed, given, file) };
  await requireReadable(given, file, stats);
  return { given, file };
}

async function checkFolder(allowed: AllowedFiles, given: string, root: string) {
  const found = { files: 0, links: 0 };
  // A set visits what is added during the loop, and visits a folder once even if a link leads back to it.
  const folders = new Set([root]);
  let entries = 0;
  for (const folder of folders) {
    const listed = await fs.readdir(folder, { withFileTypes: true }).catch(() => {
      throw refusal(folder, 'cannot be read', 'check its permissions');
    });
    entries += listed.length;
    if (entries > MAX_ENTRIES)
      throw refusal(given, `holds more than ${MAX_ENTRIES} files and folders`, 'upload a part of it, or an archive');
    for (const entry of listed) {
      const file = path.join(folder, entry.name);
      if (entry.isSymbolicLink()) {
        found.links++;
        // Whether a browser follows links is its own affair, so what they lead to is checked too.
        const target = await allowed.allowed(file);
        if ((await fs.stat(target).catch(ignoreCodes('ENOENT')))?.isDirectory()) folders.add(target);
      } else if (entry.isDirectory()) folders.add(await allowed.allowed(file));
      else {
        found.files++;
        await requireReadable(file, file, entry);
      }
    }
  }
  if (found.files === 0) throw refusal(given, 'is a folder that holds no plain file', 'name another');
  return found;
}

async function requireReadable(given: string, file: string, kind: { isFile(): boolean }): Promise<void> {
  if (!kind.isFile()) throw refusal(given, 'is not a plain file', 'upload only files and folders');
  await fs.access(file, fs.constants.R_OK).catch(() => {
    throw refusal(given, 'cannot be read', 'check its permissions');
  });
}

function refusal(given: string, what: string, next: string) {
  return codedError('BAD_ARGUMENT', `values: ${quote(given, 500)} ${what}`, next);
}
