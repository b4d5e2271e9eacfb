import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ErrorCode, McpError, RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { allowedFolders } from './allowed-folders.ts';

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
