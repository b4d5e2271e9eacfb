import type { WebSocket } from 'ws';
import type { System } from '../../actors/system.ts';
import type { ViewerUpdate } from '../../core/viewer/updates.ts';
import type { Overview } from '../../machines/overview.ts';
import type { Spectator } from '../connections.ts';
import type { Grant } from '../grant.ts';
import { Scenes } from '../scenes.ts';
import { roomOf } from './room-of.ts';

const PACE_MS = 100;
const MAX_BACKLOG_BYTES = 200_000;

/** The socket of one `pillion watch` page. It only tells, and hears nothing. */
export class ControlRoom implements Spectator {
  readonly #system: System;
  readonly #socket: WebSocket;
  readonly #scenes: Scenes;
  #lastScene = '';
  #due?: NodeJS.Timeout;

  constructor(system: System, socket: WebSocket, grant: Grant) {
    this.#system = system;
    this.#socket = socket;
    this.#scenes = new Scenes(grant);
    socket.once('close', () => clearTimeout(this.#due));
  }

  /** The charts get every step, so that a brief state still flashes. The tables are for reading, and go slower. */
  refresh(overview: Overview): void {
    this.#send(overview, false);
    if (this.#socket.readyState === this.#socket.OPEN) this.#due ??= setTimeout(this.#catchUp, PACE_MS);
  }

  /** A page that is behind is sent nothing, and then skips to the present. */
  readonly #catchUp = (): void => {
    this.#due = this.#behind ? setTimeout(this.#catchUp, PACE_MS) : undefined;
    this.#send(this.#system.overview(), true);
  };

  get #behind(): boolean {
    return this.#socket.bufferedAmount > MAX_BACKLOG_BYTES;
  }

  #send(overview: Overview, withRoom: boolean): void {
    const socket = this.#socket;
    const scene = this.#scenes.of(overview);
    if (socket.readyState !== socket.OPEN || (this.#behind && !scene.over)) return;
    const text = JSON.stringify({ type: 'scene', ...scene } satisfies ViewerUpdate);
    if (text !== this.#lastScene) socket.send(text);
    this.#lastScene = text;
    if (withRoom || scene.over) socket.send(JSON.stringify(roomOf(overview, scene, this.#system.recentSteps.entries)));
    if (scene.over) socket.close(1000);
  }
}
