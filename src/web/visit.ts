import type { WebSocket } from 'ws';
import type { System } from '../actors/system.ts';
import type { Channel } from '../core/channel.ts';
import type { ViewerEvent, ViewerLink } from '../core/handoff.ts';
import { parseJson } from '../core/json-line.ts';
import type { ScreenCommand, ScreenKind, ScreenNews } from '../core/screen.ts';
import type { TabId } from '../core/tabs.ts';
import { type ViewerMessage, viewerMessage } from '../core/viewer-message.ts';
import { ACTIVITY_MS, type ViewerNews } from '../core/viewer-news.ts';
import type { Overview } from '../machines/overview.ts';
import type { Spectator } from './audience.ts';
import { type Grant, screenFor, stillHolds } from './grant.ts';
import { Scenes } from './scenes.ts';

/** What a browser says when its page is closed or reloaded. */
const GOING_AWAY = 1001;
/** So that a reload, or a change of screen, does not take the person out of a sign-in popup. */
const lastShown = new WeakMap<ViewerLink, TabId>();

/** One page's socket, from its arrival until it leaves or its token ends. */
export class Visit implements Spectator {
  readonly #system: System;
  readonly #socket: WebSocket;
  readonly #grant: Grant;
  readonly #scenes: Scenes;
  readonly #lastSent = new Map<ViewerNews['type'], string>();
  #screen?: { kind: ScreenKind; channel: Channel<ScreenNews, ScreenCommand> };
  #lastActive = -Infinity;

  constructor(system: System, socket: WebSocket, grant: Grant) {
    this.#system = system;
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
    if (scene.over) socket.off('message', this.#hear).close(1000);
  }

  #fitScreen(overview: Overview): void {
    const kind = screenFor(this.#grant, overview);
    const current = this.#screen;
    // A screencast stays one when the other handoff ends, so that the picture does not jump under the person's hand.
    if (kind === current?.kind || (kind && current?.kind === 'screencast')) return;
    current?.channel.close();
    this.#screen = undefined;
    this.#lastSent.delete('tabs');
    if (!kind) return;
    const { lane } = this.#grant;
    const handoff = overview.lanes.find((other) => other.lane === lane)?.handoff;
    const link = handoff?.link ?? overview.personLink;
    const wanted = [link && lastShown.get(link), handoff?.tab].filter((tab) => tab !== undefined);
    const channel = this.#system.cdp.open('screencast', { kind, lane, wanted });
    this.#screen = { kind, channel };
    channel.onMessage((news) => {
      if (news.type === 'tabs' && news.shown && link) lastShown.set(link, news.shown.tab);
      if (news.type === 'tabs') this.#sendIfNew(news);
      else this.#socket.send(news.type === 'frame' ? news.jpeg : JSON.stringify(news));
    });
  }

  readonly #hear = (data: Buffer): void => {
    const message = this.#grant.kind === 'watch' ? undefined : parseJson(viewerMessage, data.toString());
    if (message?.type === 'finish') this.#finish(message);
    else if (message?.type === 'active') this.#noteActivity();
    else if (message) this.#screen?.channel.send(message);
  };

  readonly #leave = (code: number): void => {
    this.#screen?.channel.close();
    this.#tell({ type: 'viewer.left', closed: code === GOING_AWAY });
  };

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

  #sendIfNew(news: ViewerNews): void {
    const text = JSON.stringify(news);
    if (this.#lastSent.get(news.type) !== text) this.#socket.send(text);
    this.#lastSent.set(news.type, text);
  }
}
