import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { lock } from 'proper-lockfile';
import type { Paths } from '../../actors/paths.ts';
import { platform } from '../../platform/index.ts';
import { dial } from '../reach.ts';
import { forgetSuccessor } from '../succession.ts';

/**
 * Listens on the state folder's socket, unless another supervisor answers there. The lock keeps two that start together
 * from both replacing a dead socket. `begin` runs once this one has won, and returns the handler for connections.
 */
export async function claimSocket(paths: Paths, begin: () => (socket: Socket) => void): Promise<Server | undefined> {
  const retries = { retries: 400, factor: 1, minTimeout: 50 };
  const release = await lock(paths.run, { lockfilePath: paths.file('starting.lock'), stale: 5000, retries });
  try {
    const other = await dial(paths);
    other?.destroy();
    if (other) return undefined;
    platform.removeStaleSocket(paths.socket);
    const server = createServer(begin());
    await once(server.listen(paths.socket), 'listening');
    platform.restrictSocket(paths.socket);
    forgetSuccessor(paths);
    return server;
  } finally {
    await release();
  }
}
