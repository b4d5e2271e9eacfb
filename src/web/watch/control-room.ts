import type { WebSocket } from 'ws';
import type { Machines } from '../../actors/machines.ts';
import type { RecentTransition } from '../../actors/recent-transitions.ts';
import type { Overview } from '../../core/overview.ts';
import type { ViewerUpdate } from '../../core/viewer/page-state.ts';
import type { StateListener } from '../connections.ts';
import type { Grant } from '../grant.ts';
import { PageStates } from '../page-states.ts';
import { roomUpdate } from './room-update.ts';

const TABLE_INTERVAL_MS = 100;
const MAX_BACKLOG_BYTES = 200_000;

/** Sends updates to one `pillion watch` page. Messages from the page are ignored. */
export class ControlRoom implements StateListener {
  readonly #machines: Machines;
  readonly #transitions: RecentTransition[];
  readonly #socket: WebSocket;
  readonly #pageStates: PageStates;
  #lastState = '';
  #timer?: NodeJS.Timeout;

  constructor(machines: Machines, transitions: RecentTransition[], socket: WebSocket, grant: Grant) {
    this.#machines = machines;
    this.#transitions = transitions;
    this.#socket = socket;
    this.#pageStates = new PageStates(grant);
    socket.once('close', () => clearTimeout(this.#timer));
  }

  /** The charts get every change, so that a brief state still flashes. The tables are updated less often. */
  refresh(overview: Overview): void {
    this.#send(overview, false);
    if (this.#socket.readyState === this.#socket.OPEN) this.#timer ??= setTimeout(this.#catchUp, TABLE_INTERVAL_MS);
  }

  /** A page that is behind is sent nothing, and then skips to the present. */
  readonly #catchUp = (): void => {
    this.#timer = this.#behind ? setTimeout(this.#catchUp, TABLE_INTERVAL_MS) : undefined;
    this.#send(this.#machines.overview(), true);
  };

  get #behind(): boolean {
    return this.#socket.bufferedAmount > MAX_BACKLOG_BYTES;
  }

  #send(overview: Overview, withRoom: boolean): void {
    const socket = this.#socket;
    const pageState = this.#pageStates.of(overview);
    if (socket.readyState !== socket.OPEN || (this.#behind && !pageState.over)) return;
    const text = JSON.stringify({ type: 'state', ...pageState } satisfies ViewerUpdate);
    if (text !== this.#lastState) socket.send(text);
    this.#lastState = text;
    if (withRoom || pageState.over) socket.send(JSON.stringify(roomUpdate(overview, pageState, this.#transitions)));
    if (pageState.over) socket.close(1000);
  }
}
