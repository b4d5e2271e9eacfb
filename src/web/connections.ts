import type { WebSocket } from 'ws';
import type { Machines } from '../actors/machines.ts';
import type { Dispose } from '../core/emitter.ts';
import { logSocketError } from '../core/fault.ts';
import type { Overview } from '../core/overview.ts';

const HEARTBEAT_MS = 15_000;

/** Brings one socket up to date with the machines. */
export type Refresh = (overview: Overview) => void;

/** Returns a function that keeps a socket up to date until it closes. All sockets share one subscription. */
export function trackConnections(machines: Machines) {
  const open = new Set<Refresh>();
  let unsubscribe: Dispose | undefined;
  const refreshAll = () => {
    const overview = machines.overview();
    for (const refresh of open) refresh(overview);
  };
  return (socket: WebSocket, refresh: Refresh): void => {
    if (open.size === 0) unsubscribe = machines.on('change', refreshAll);
    open.add(refresh);
    socket.on('error', logSocketError).once('close', () => {
      open.delete(refresh);
      if (open.size === 0) unsubscribe?.();
    });
    dropWhenSilent(socket);
    refresh(machines.overview());
  };
}

/** Closes a socket that stops answering pings. A peer that lost its network would count as a viewer for ever. */
function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  const heartbeat = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, HEARTBEAT_MS);
  socket.on('pong', () => (answered = true));
  socket.once('close', () => clearInterval(heartbeat));
}
