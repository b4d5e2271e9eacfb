import type { WebSocket } from 'ws';
import type { DisplaySize } from '../actors/display/display-size.ts';
import { WaylandClipboard } from '../actors/display/wayland-clipboard.ts';
import type { Machines } from '../actors/machines.ts';
import type { Channel } from '../core/channel.ts';
import { logError } from '../core/fault.ts';
import type { ViewerEvent, ViewerLink } from '../core/handoff.ts';
import { parseJson } from '../core/json-line.ts';
import type { Overview } from '../core/overview.ts';
import { NO_REPLY } from '../core/reply.ts';
import type { TabId } from '../core/tabs.ts';
import { ACTIVITY_MS } from '../core/viewer/limits.ts';
import { type ViewerMessage, viewerMessage } from '../core/viewer/message.ts';
import type { ViewerUpdate } from '../core/viewer/page-state.ts';
import type { ScreenCommand, ScreenKind, ScreenUpdate } from '../core/viewer/screen.ts';
import type { StateListener } from './connections.ts';
import { type Grant, isValid, screenKindOf } from './grant.ts';
import { PageStates } from './page-states.ts';
import type { Uploads } from './uploads.ts';

/** The close code that a browser sends when its page is closed or reloaded. */
const GOING_AWAY = 1001;
/** A page that was hidden for longer than this when it closed was suspended by its phone, not closed by the person. */
const ASLEEP_MS = 1000;
/** The tab that each link last showed, so that a reload does not take the person out of a sign-in popup. */
const lastShown = new WeakMap<ViewerLink, TabId>();

type ScreenChannel = Channel<ScreenUpdate, ScreenCommand>;

interface Dependencies {
  machines: Machines;
  uploads: Uploads;
  displaySize: DisplaySize;
}

/** Serves the socket of one viewer page, until the page leaves or its token ends. */
export class ViewerConnection implements StateListener {
  readonly #machines: Machines;
  readonly #uploads: Uploads;
  readonly #displaySize: DisplaySize;
  /** `phone`, `narrow`, `insecure` or `blind`, if the page says so. */
  #device: string | null;
  readonly #socket: WebSocket;
  readonly #grant: Grant;
  readonly #pageStates: PageStates;
  readonly #lastSent = new Map<ViewerUpdate['type'], string>();
  readonly #clipboard = new WaylandClipboard();
  #screen?: { kind: ScreenKind; channel: ScreenChannel };
  #lastActive = -Infinity;
  #awaySince = Infinity;
  #endsAt?: number;

  constructor(
    { machines, uploads, displaySize }: Dependencies,
    socket: WebSocket,
    grant: Grant,
    device: string | null,
  ) {
    this.#machines = machines;
    this.#uploads = uploads;
    this.#displaySize = displaySize;
    this.#device = device;
    this.#socket = socket;
    this.#grant = grant;
    this.#pageStates = new PageStates(grant);
    socket.on('message', this.#onMessage).once('close', this.#onClose);
    this.#sendToLane({ type: 'viewer.connected' });
  }

  refresh(overview: Overview): void {
    const socket = this.#socket;
    if (socket.readyState !== socket.OPEN) return;
    const pageState = this.#pageStates.of(overview);
    this.#updateScreen(overview);
    this.#sendIfNew({ type: 'state', ...pageState, screen: this.#screen?.kind });
    this.#sendClock(overview);
    if (pageState.over) socket.off('message', this.#onMessage).close(1000);
  }

  /** Sends the time left as a duration, because the clock of the person's device may differ from ours. */
  #sendClock({ lanes }: Overview): void {
    const endsAt = lanes.find(({ handoff }) => handoff.link?.token === this.#grant.token)?.handoff.endsAt;
    if (endsAt === undefined || endsAt === this.#endsAt) return;
    this.#endsAt = endsAt;
    this.#send({ type: 'clock', leftMs: endsAt - Date.now() });
  }

  #updateScreen(overview: Overview): void {
    const kind = screenKindOf(this.#grant, overview, this.#device);
    const current = this.#screen;
    // A screencast is kept when the other handoff ends, so that the picture does not jump while it is in use.
    if (kind === current?.kind || (kind && current?.kind === 'screencast')) return;
    this.#closeScreen();
    this.#lastSent.delete('tabs');
    if (!kind) return;
    const { lane } = this.#grant;
    const handoff = overview.lanes.find((other) => other.lane === lane)?.handoff;
    const link = handoff?.link ?? overview.personLink;
    const wanted = [link && lastShown.get(link), handoff?.tab].filter((tab) => tab !== undefined);
    const request = { kind, lane, wanted, phone: this.#device === 'phone' };
    const answer = (channel: ScreenChannel) => this.#useScreen(kind, channel, link);
    this.#machines.send({ type: 'screen.open', request, reply: { ...NO_REPLY, answer } });
  }

  #useScreen(kind: ScreenKind, channel: ScreenChannel, link?: ViewerLink): void {
    this.#screen = { kind, channel };
    channel.onMessage((update) => {
      if (this.#screen?.channel !== channel) return;
      if (update.type === 'tabs' && update.shown && link) lastShown.set(link, update.shown.tab);
      if (update.type === 'tabs') this.#sendIfNew(update);
      else if (update.type === 'resize') this.#displaySize.fit(this, update.size);
      else if (update.type === 'notInPage') void this.#offerPaste(update.text);
      else this.#socket.send(update.type === 'frame' ? update.jpeg : JSON.stringify(update));
    });
  }

  #closeScreen(): void {
    this.#screen?.channel.close();
    this.#screen = undefined;
    this.#displaySize.release(this);
    this.#clipboard.withdraw();
  }

  /** Puts text on the display's clipboard, so that the viewer can paste it into one of Chrome's own fields. */
  async #offerPaste(text: string): Promise<void> {
    const { display } = this.#machines.overview();
    if (display?.wayland) await this.#clipboard.offer(display, text).catch(logError);
    this.#send({ type: 'inserted', where: display?.wayland ? 'onClipboard' : 'notInPage' });
  }

  readonly #onMessage = (data: Buffer): void => {
    const message = parseJson(viewerMessage, data.toString());
    if (message?.type === 'finish') this.#finish(message);
    else if (message?.type === 'ping') this.#send({ type: 'pong' });
    else if (message?.type === 'blind') this.#fallBackToScreencast();
    else if (message?.type === 'active') this.#noteActivity();
    else if (message?.type === 'away') this.#awaySince = message.away ? performance.now() : Infinity;
    else if (message?.type === 'files') this.#passFiles(message);
    else if (message) this.#screen?.channel.send(message);
  };

  readonly #onClose = (code: number): void => {
    this.#closeScreen();
    const asleep = this.#device === 'phone' && performance.now() - this.#awaySince > ASLEEP_MS;
    this.#sendToLane({ type: 'viewer.left', closed: code === GOING_AWAY && !asleep });
  };

  #fallBackToScreencast(): void {
    this.#device ??= 'blind';
    this.refresh(this.#machines.overview());
  }

  #passFiles({ ids, at }: Extract<ViewerMessage, { type: 'files' }>): void {
    const paths = this.#uploads.paths(this.#grant, ids);
    if (paths.length === ids.length) this.#screen?.channel.send({ type: 'files', paths, at });
  }

  #finish({ outcome, note }: Extract<ViewerMessage, { type: 'finish' }>): void {
    if (this.#grant.kind === 'claim') this.#machines.send({ type: 'person.done' });
    else this.#sendToLane({ type: 'viewer.finished', outcome, note: note.trim().toWellFormed() });
    // Refreshing at once closes the socket, so that messages behind this one are ignored.
    this.refresh(this.#machines.overview());
  }

  #noteActivity(): void {
    // The limit is half the page's interval, because two messages may arrive closer together than they left.
    if (performance.now() - this.#lastActive < ACTIVITY_MS / 2) return;
    this.#lastActive = performance.now();
    this.#sendToLane({ type: 'viewer.input' });
    this.#screen?.channel.send({ type: 'active' });
  }

  /** The token is checked anew: a socket can finish closing after its handoff has ended and another has begun. */
  #sendToLane(event: ViewerEvent): void {
    const { lane } = this.#grant;
    if (lane && isValid(this.#grant, this.#machines.overview())) this.#machines.sendToLane(lane, event);
  }

  #send(update: ViewerUpdate): void {
    this.#socket.send(JSON.stringify(update));
  }

  #sendIfNew(update: ViewerUpdate): void {
    const text = JSON.stringify(update);
    if (this.#lastSent.get(update.type) !== text) this.#socket.send(text);
    this.#lastSent.set(update.type, text);
  }
}
