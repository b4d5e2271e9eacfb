import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { lock } from 'proper-lockfile';
import type { Paths } from '../../actors/paths.ts';
import { dial } from '../reach.ts';
import { forgetSuccessor } from '../succession.ts';

/**
 * Becomes the folder's one supervisor, unless there is one. A live socket is the claim; the lock only keeps two
 * starters from each replacing a dead one. `begin` runs once the claim is sure, and gives the connections' handler.
 */
export async function claimSocket(paths: Paths, begin: () => (socket: Socket) => void): Promise<Server | undefined> {
  const retries = { retries: 400, factor: 1, minTimeout: 50 };
  const release = await lock(paths.run, { lockfilePath: paths.file('starting.lock'), stale: 5000, retries });
  try {
    const other = await dial(paths);
    other?.destroy();
    if (other) return undefined;
    const unix = process.platform !== 'win32';
    if (unix) fs.rmSync(paths.socket, { force: true });
    const server = createServer(begin());
    await once(server.listen(paths.socket), 'listening');
    if (unix) fs.chmodSync(paths.socket, 0o600);
    forgetSuccessor(paths);
    return server;
  } finally {
    await release();
  }
}
