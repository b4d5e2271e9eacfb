import fs from 'node:fs';
import type { Platform } from './platform.ts';

/** A socket's path may be 103 bytes on macOS and 107 on Linux. This leaves room for its name. */
const MAX_SOCKET_FOLDER_BYTES = 80;
/** These hold the system's own files at every depth. */
const SYSTEM_TREES =
  /^(\/private)?\/(etc|s?bin|lib\w*|boot|dev|proc|sys|System|Library|Applications|usr\/(local\/)?(s?bin|lib\w*|share|include|etc)|var\/(lib|log|run|spool))(\/|$)/i;
/** These are shared by many users or programs, though a folder inside one may well be a project's. */
const SHARED_FOLDERS =
  /^(\/private)?\/(usr(\/local)?|var(\/tmp)?|opt|srv|tmp|run|mnt|media|root|Volumes|(home|Users)(\/[^/]+)?)$/i;

/** What Linux and macOS have in common. */
export const unix = {
  isSystemFolder: (folder) => SYSTEM_TREES.test(folder) || SHARED_FOLDERS.test(folder),
  runFolder(state, id) {
    const inState = `${state}/run`;
    // The bridge's socket is named in a URL, where spaces and the like would be escaped.
    const fits = inState.length <= MAX_SOCKET_FOLDER_BYTES && /^[\w./-]+$/.test(inState);
    // TMPDIR is not used, because a client that strips it would look for the socket in another place.
    return fits ? inState : `/tmp/pillion-${process.getuid?.()}-${id}`;
  },
  socketPath: (runFolder, _id, name) => `${runFolder}/${name}.sock`,
  removeStaleSocket: (socket) => fs.rmSync(socket, { force: true }),
  restrictSocket: (socket) => fs.chmodSync(socket, 0o600),
  shellQuote: (word) => `'${word.replaceAll("'", "'\\''")}'`,
  groupPid: (leader) => -leader,
} satisfies Partial<Platform>;
