import type { WebSocket } from 'ws';
import type { Machines } from '../actors/machines.ts';
import type { Dispose } from '../core/emitter.ts';
import { logSocketError } from '../core/fault.ts';
import type { Overview } from '../core/overview.ts';

const HEARTBEAT_MS = 15_000;

export interface StateListener {
  refresh(overview: Overview): void;
}

/** Passes each change of the machines to the open sockets. It subscribes only while there is one. */
export class Connections {
  readonly #machines: Machines;
  readonly #listeners = new Set<StateListener>();
  #unsubscribe?: Dispose;

  constructor(machines: Machines) {
    this.#machines = machines;
  }

  add(socket: WebSocket, listener: StateListener): void {
    if (this.#listeners.size === 0) this.#unsubscribe = this.#machines.on('change', this.#refresh);
    this.#listeners.add(listener);
    socket.on('error', logSocketError).once('close', () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#unsubscribe?.();
    });
    dropWhenSilent(socket);
    listener.refresh(this.#machines.overview());
  }

  readonly #refresh = (): void => {
    const overview = this.#machines.overview();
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
