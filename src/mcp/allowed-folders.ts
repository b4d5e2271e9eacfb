import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** These hold the system's own files at every depth. */
const SYSTEM_TREES =
  /^(\/private)?\/(etc|s?bin|lib\w*|boot|dev|proc|sys|System|Library|Applications|usr\/(local\/)?(s?bin|lib\w*|share|include|etc)|var\/(lib|log|run|spool))(\/|$)|^[a-z]:\\(Windows|Program Files( \(x86\))?|ProgramData)(\\|$)/i;
/** These are shared by many users or programs, though a folder inside one may well be a project's. */
const SHARED_FOLDERS =
  /^(\/private)?\/(usr(\/local)?|var(\/tmp)?|opt|srv|tmp|run|mnt|media|root|Volumes|(home|Users)(\/[^/]+)?)$|^[a-z]:\\Users(\\[^\\]+)?$/i;

/**
 * The folders in which a client's calls may read and write. Relative paths start at the first. Desktop clients start
 * their servers in a root, a home or a system folder, so such a folder is allowed only if `--files` names it.
 */
export function allowedFolders(working: string[], named: string[], downloads: string): [string, ...string[]] {
  const isNamed = (folder: string) => named.some((other) => realPath(other) === realPath(folder));
  const [first = downloads, ...others] = working.filter((folder) => !isTooWide(realPath(folder)) || isNamed(folder));
  return [first, ...others, ...named];
}

function isTooWide(folder: string): boolean {
  const holdsHome = (realPath(os.homedir()) + path.sep).startsWith(folder + path.sep);
  return holdsHome || folder === path.dirname(folder) || SYSTEM_TREES.test(folder) || SHARED_FOLDERS.test(folder);
}

function realPath(folder: string): string {
  return fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder;
}
