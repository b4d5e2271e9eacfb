import type { WebSocket } from 'ws';
import type { DisplaySize } from '../actors/display/display-size.ts';
import { WaylandClipboard } from '../actors/display/wayland-clipboard.ts';
import type { System } from '../actors/system.ts';
import type { Channel } from '../core/channel.ts';
import type { ViewerEvent, ViewerLink } from '../core/handoff.ts';
import { parseJson } from '../core/json-line.ts';
import type { TabId } from '../core/tabs.ts';
import { type ViewerMessage, viewerMessage } from '../core/viewer/message.ts';
import type { ScreenCommand, ScreenKind, ScreenUpdate } from '../core/viewer/screen.ts';
import { ACTIVITY_MS, type ViewerUpdate } from '../core/viewer/updates.ts';
import type { Overview } from '../machines/overview.ts';
import type { Spectator } from './connections.ts';
import { type Grant, stillHolds } from './grant.ts';
import { Scenes } from './scenes.ts';
import { screenKindOf } from './screen-kind.ts';
import type { Uploads } from './uploads.ts';

/** What a browser says when its page is closed or reloaded. */
const GOING_AWAY = 1001;
/** A page is hidden for a moment as it closes. One that was hidden for longer has been put to sleep by its phone. */
const ASLEEP_MS = 1000;
/** So that a reload, or a change of screen, does not take the person out of a sign-in popup. */
const lastShown = new WeakMap<ViewerLink, TabId>();

/** What all visits share. */
interface House {
  system: System;
  uploads: Uploads;
  displaySize: DisplaySize;
}

/** One page's socket, from its arrival until it leaves or its token ends. */
export class ViewerConnection implements Spectator {
  readonly #system: System;
  readonly #house: House;
  /** `phone`, `narrow`, `insecure` or `blind`, if the page says so. */
  #device: string | null;
  readonly #socket: WebSocket;
  readonly #grant: Grant;
  readonly #scenes: Scenes;
  readonly #lastSent = new Map<ViewerUpdate['type'], string>();
  readonly #clipboard = new WaylandClipboard();
  #screen?: { kind: ScreenKind; channel: Channel<ScreenUpdate, ScreenCommand> };
  #lastActive = -Infinity;
  #awaySince = Infinity;
  #endsAt?: number;

  constructor(house: House, socket: WebSocket, grant: Grant, device: string | null) {
    this.#system = house.system;
    this.#house = house;
    this.#device = device;
    this.#socket = socket;
    this.#grant = grant;
    this.#scenes = new Scenes(grant);
    socket.on('message', this.#hear).once('close', this.#leave);
    this.#tell({ type: 'viewer.connected' });
  }

  refresh(overview: Overview): void {
    const socket = this.#socket;
    if (socket.readyState !== socket.OPEN) return;
    const scene = this.#scenes.of(overview);
    this.#fitScreen(overview);
    this.#sendIfNew({ type: 'scene', ...scene, screen: this.#screen?.kind });
    this.#sendClock(overview);
    if (scene.over) socket.off('message', this.#hear).close(1000);
  }

  /** As a span of time, since the person's device has a clock of its own. */
  #sendClock({ lanes }: Overview): void {
    const endsAt = lanes.find(({ handoff }) => handoff.link?.token === this.#grant.token)?.handoff.endsAt;
    if (endsAt === undefined || endsAt === this.#endsAt) return;
    this.#endsAt = endsAt;
    this.#send({ type: 'clock', leftMs: endsAt - Date.now() });
  }

  #fitScreen(overview: Overview): void {
    const kind = screenKindOf(this.#grant, overview, this.#device);
    const current = this.#screen;
    // A screencast stays one when the other handoff ends, so that the picture does not jump under the person's hand.
    if (kind === current?.kind || (kind && current?.kind === 'screencast')) return;
    this.#closeScreen();
    this.#lastSent.delete('tabs');
    if (!kind) return;
    const { lane } = this.#grant;
    const handoff = overview.lanes.find((other) => other.lane === lane)?.handoff;
    const link = handoff?.link ?? overview.personLink;
    const wanted = [link && lastShown.get(link), handoff?.tab].filter((tab) => tab !== undefined);
    const channel = this.#system
      .cdpOf(lane)
      .open('screencast', { kind, lane, wanted, phone: this.#device === 'phone' });
    this.#screen = { kind, channel };
    channel.onMessage((news) => {
      if (this.#screen?.channel !== channel) return;
      if (news.type === 'tabs' && news.shown && link) lastShown.set(link, news.shown.tab);
      if (news.type === 'tabs') this.#sendIfNew(news);
      else if (news.type === 'resize') this.#house.displaySize.fit(this, news.size);
      else if (news.type === 'stray') void this.#offerPaste(news.text);
      else this.#socket.send(news.type === 'frame' ? news.jpeg : JSON.stringify(news));
    });
  }

  #closeScreen(): void {
    this.#screen?.channel.close();
    this.#screen = undefined;
    this.#house.displaySize.release(this);
    this.#clipboard.withdraw();
  }

  /** Text that no page took goes into Chrome's own field as a paste. */
  async #offerPaste(text: string): Promise<void> {
    const { display } = this.#system.overview();
    if (display?.wayland) await this.#clipboard.offer(display, text).catch(console.error);
    this.#send({ type: 'inserted', fate: display?.wayland ? 'onClipboard' : 'stray' });
  }

  readonly #hear = (data: Buffer): void => {
    const message = parseJson(viewerMessage, data.toString());
    if (message?.type === 'finish') this.#finish(message);
    else if (message?.type === 'ping') this.#send({ type: 'pong' });
    else if (message?.type === 'blind') this.#leaveDisplay();
    else if (message?.type === 'active') this.#noteActivity();
    else if (message?.type === 'away') this.#awaySince = message.away ? performance.now() : Infinity;
    else if (message?.type === 'files') this.#passFiles(message);
    else if (message) this.#screen?.channel.send(message);
  };

  readonly #leave = (code: number): void => {
    this.#closeScreen();
    const asleep = this.#device === 'phone' && performance.now() - this.#awaySince > ASLEEP_MS;
    this.#tell({ type: 'viewer.left', closed: code === GOING_AWAY && !asleep });
  };

  #leaveDisplay(): void {
    this.#device ??= 'blind';
    this.refresh(this.#system.overview());
  }

  #passFiles({ ids, at }: Extract<ViewerMessage, { type: 'files' }>): void {
    const paths = this.#house.uploads.paths(this.#grant, ids);
    if (paths.length === ids.length) this.#screen?.channel.send({ type: 'files', paths, at });
  }

  #finish({ outcome, note }: Extract<ViewerMessage, { type: 'finish' }>): void {
    if (this.#grant.kind === 'claim') this.#system.send({ type: 'person.done' });
    else this.#tell({ type: 'viewer.finished', outcome, note: note.trim().toWellFormed() });
    // More messages may be waiting in the same packet.
    this.refresh(this.#system.overview());
  }

  #noteActivity(): void {
    // Half the page's own pace, as two messages may arrive closer together than they left.
    if (performance.now() - this.#lastActive < ACTIVITY_MS / 2) return;
    this.#lastActive = performance.now();
    this.#tell({ type: 'viewer.input' });
    this.#screen?.channel.send({ type: 'active' });
  }

  /** The token is checked anew: a socket can finish closing after its handoff has ended and another has begun. */
  #tell(event: ViewerEvent): void {
    const { lane } = this.#grant;
    if (lane && stillHolds(this.#grant, this.#system.overview())) this.#system.tellLane(lane, event);
  }

  #send(news: ViewerUpdate): void {
    this.#socket.send(JSON.stringify(news));
  }

  #sendIfNew(news: ViewerUpdate): void {
    const text = JSON.stringify(news);
    if (this.#lastSent.get(news.type) !== text) this.#socket.send(text);
    this.#lastSent.set(news.type, text);
  }
}
