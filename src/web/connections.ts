import type { WebSocket } from 'ws';
import type { System } from '../actors/system.ts';
import { alreadyGone } from '../core/with-timeout.ts';
import type { Overview } from '../machines/overview.ts';

const HEARTBEAT_MS = 15_000;

export interface Spectator {
  refresh(overview: Overview): void;
}

/** The open sockets. The system is listened to only while there is one. */
export class Connections {
  readonly #system: System;
  readonly #seated = new Set<Spectator>();

  constructor(system: System) {
    this.#system = system;
  }

  seat(socket: WebSocket, spectator: Spectator): void {
    if (this.#seated.size === 0) this.#system.on('change', this.#refresh);
    this.#seated.add(spectator);
    // A socket that breaks the protocol is closed by `ws`, and that is all there is to do about it.
    socket.on('error', alreadyGone).once('close', () => {
      this.#seated.delete(spectator);
      if (this.#seated.size === 0) this.#system.off('change', this.#refresh);
    });
    dropWhenSilent(socket);
    spectator.refresh(this.#system.overview());
  }

  readonly #refresh = (): void => {
    const overview = this.#system.overview();
    for (const spectator of this.#seated) spectator.refresh(overview);
  };
}

/** A peer that loses its network says nothing, and would count as a viewer for ever. */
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
