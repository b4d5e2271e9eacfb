import type { WebSocket } from 'ws';
import type { System } from '../actors/system.ts';
import { logError } from '../core/fault.ts';
import type { Overview } from '../machines/overview.ts';

const HEARTBEAT_MS = 15_000;

export interface StateListener {
  refresh(overview: Overview): void;
}

/** Passes each change of the machines to the open sockets. It subscribes only while there is one. */
export class Connections {
  readonly #system: System;
  readonly #listeners = new Set<StateListener>();

  constructor(system: System) {
    this.#system = system;
  }

  add(socket: WebSocket, listener: StateListener): void {
    if (this.#listeners.size === 0) this.#system.on('change', this.#refresh);
    this.#listeners.add(listener);
    socket.on('error', logSocketError).once('close', () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#system.off('change', this.#refresh);
    });
    dropWhenSilent(socket);
    listener.refresh(this.#system.overview());
  }

  readonly #refresh = (): void => {
    const overview = this.#system.overview();
    for (const listener of this.#listeners) listener.refresh(overview);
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
  socket.on('pong', () => {
    answered = true;
  });
  socket.once('close', () => clearInterval(heartbeat));
}

/** Logs a socket's error, unless it only says that the other end has gone or has broken the WebSocket protocol. */
export function logSocketError(error: NodeJS.ErrnoException): void {
  if (!/^(WS_ERR_|ECONN|EPIPE|ETIMEDOUT|ENOENT)/.test(error.code ?? '')) logError(error);
}
