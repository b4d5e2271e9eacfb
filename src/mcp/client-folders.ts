import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ErrorCode, McpError, RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { platform } from '../platform/index.ts';

const ROOTS_MS = 2000;

/** The folders that a client's calls may use: its first root, the folder in which `serve` was started, and `--files`. */
export function clientFolders(
  server: Server,
  { folder: started, files }: { folder: string; files: string[] },
  downloads: string,
): () => Promise<[string, ...string[]]> {
  let folder: Promise<[string, ...string[]]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    folder = undefined;
  });
  const find = async () => {
    if (!server.getClientCapabilities()?.roots) return started;
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_MS });
    const first = roots[0] && fileURLToPath(roots[0].uri);
    return first && fs.statSync(first).isDirectory() ? first : started;
  };
  return () => {
    folder ??= find()
      .catch((error) => {
        // A client that was only slow is asked again.
        if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) folder = undefined;
        return started;
      })
      .then((root) => allowedFolders([root, started], files, downloads));
    return folder;
  };
}

/**
 * The folders in which a client's calls may read and write. Relative paths start at the first. Desktop clients start
 * their servers in a root, a home or a system folder, so such a folder is allowed only if `--files` names it.
 */
function allowedFolders(working: string[], named: string[], downloads: string): [string, ...string[]] {
  const isNamed = (folder: string) => named.some((other) => realPath(other) === realPath(folder));
  const [first = downloads, ...others] = working.filter((folder) => !isTooWide(realPath(folder)) || isNamed(folder));
  return [first, ...others, ...named];
}

function isTooWide(folder: string): boolean {
  const holdsHome = (realPath(os.homedir()) + path.sep).startsWith(folder + path.sep);
  return holdsHome || folder === path.dirname(folder) || platform.isSystemFolder(folder);
}

function realPath(folder: string): string {
  return fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder;
}
