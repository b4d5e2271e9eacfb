import { dropOldest } from '../../../../core/drop-oldest.ts';
import { Emitter } from '../../../../core/emitter.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent, Request, TabEvents } from '../../targets/tab-events.ts';
import { bodyPatience, isAwaited, pollKey } from './policy.ts';

/** What a page has announced comes within this time, or never. */
const DUE_MS = 250;
const POPUP_MS = 1000;
const SOCKET_MS = 300;
const ANSWER_MS = 2000;
/** A later refresh keeps a page up to date, and is no redirect. */
const REDIRECT_SECONDS = 2;
/** A frame's document matters less than the tab's, and may well be an advertisement. */
const FRAME_MS = 3000;
const MAX_POLL_KEYS = 500;

/** A request that settling may wait for. */
export interface AwaitedRequest {
  key: string;
  /** When it stops being worth waiting for. */
  until: number;
  /** How much longer each part of its body makes it worth waiting for. */
  afterData?: number;
}

interface Events {
  request: [request: AwaitedRequest];
  requestChanged: [request: AwaitedRequest];
  /** Something is due within `ms`. With 0, it has come or has been called off. */
  expect: [what: string, ms: number];
  document: [frameId: string];
  popup: [url: string];
  download: [];
}

/** Turns a tab's events into the few that settling goes by. It also runs between calls, to learn which requests are polls. */
export class Activity extends Emitter<Events> {
  /** How the tab's latest navigation went. */
  latest: { status?: number; error?: string; cancelled?: boolean } = {};
  readonly #tab: Tab;
  readonly #awaited = new WeakMap<Request, AwaitedRequest>();
  /** For each poll key, how often it was requested while no step was running. */
  readonly #unprompted = new Map<string, number>();
  /** The navigation that is under way in each frame. */
  readonly #loads = new Map<string, { loaderId: string; status?: number }>();

  constructor(tab: Tab) {
    super();
    this.#tab = tab;
    this.#followRequests(tab.events);
    this.#followFrames(tab.events);
    this.#followDocuments(tab.events);
    tab.events.on('windowOpen', (url) => this.#expectPopup(url));
    tab.events.on('answerPending', (id, pending) => this.emit('expect', `answer ${id}`, pending ? ANSWER_MS : 0));
    tab.events.on(
      'webSocketFrame',
      (_, sent, { isWorker }) => isWorker || this.emit('expect', 'socket', sent ? SOCKET_MS : 0),
    );
  }

  keysInFlight(): Set<string> {
    return new Set(this.#tab.requests.inFlight().filter(isAwaited).map(pollKey));
  }

  isPoll({ key }: Pick<AwaitedRequest, 'key'>): boolean {
    return (this.#unprompted.get(key) ?? 0) >= 2;
  }

  #followRequests(events: TabEvents): void {
    const change = (request: Request, changes: Omit<AwaitedRequest, 'key'>) => {
      const awaited = this.#awaited.get(request);
      if (awaited) this.emit('requestChanged', Object.assign(awaited, changes));
    };
    events.on('request', (request) => {
      if (!isAwaited(request) || this.#awaited.has(request)) return;
      const awaited = { key: pollKey(request), until: Number.POSITIVE_INFINITY };
      this.#awaited.set(request, awaited);
      if (this.hasListeners('request')) return this.emit('request', awaited);
      dropOldest(this.#unprompted.set(awaited.key, (this.#unprompted.get(awaited.key) ?? 0) + 1), MAX_POLL_KEYS);
    });
    events.on('response', (request, { type, response }) => {
      const { ms, afterData } = bodyPatience(type, response);
      change(request, { until: ms && awakeNow() + ms, afterData });
    });
    events.on('responseData', (request) => {
      const awaited = this.#awaited.get(request);
      if (awaited?.afterData) awaited.until = awakeNow() + awaited.afterData;
    });
    const end = (request: Request) => {
      change(request, { until: 0 });
      this.#awaited.delete(request);
    };
    events.on('requestFinished', end);
    events.on('requestFailed', end);
    events.on('requestAbandoned', end);
  }

  #followFrames(events: TabEvents): void {
    const ended = ({ frameId }: FrameEvent) => {
      for (const stage of ['requested', 'loading']) this.emit('expect', `${stage} ${frameId}`, 0);
    };
    events.on('navigationScheduled', ({ isMain, delay, reason }) => {
      if (isMain && /Refresh$/.test(reason) && delay <= REDIRECT_SECONDS)
        this.emit('expect', 'refresh', delay * 1000 + DUE_MS);
    });
    events.on('navigationRequested', ({ frameId, disposition, url }) => {
      if (disposition === 'currentTab') this.emit('expect', `requested ${frameId}`, DUE_MS);
      else if (disposition === 'download') this.emit('download');
      else this.#expectPopup(url);
    });
    events.on('navigationStarted', ({ frameId, isMain, loaderId, sameDocument }) => {
      this.#loads.set(frameId, { loaderId });
      if (isMain) this.latest = {};
      // The main frame needs no entry, because the tab's `navigating` says when its next document is under way.
      this.emit('expect', `loading ${frameId}`, sameDocument ? DUE_MS : isMain ? 0 : FRAME_MS);
      this.emit('expect', `requested ${frameId}`, 0);
    });
    events.on('frameNavigated', (event) => {
      if (event.isMain) this.#unprompted.clear();
      this.emit('document', event.frameId);
      ended(event);
    });
    events.on('navigatedWithinDocument', ended);
    events.on('frameStoppedLoading', ({ frameId }) => this.emit('expect', `loading ${frameId}`, 0));
    events.on('frameDetached', (event) => {
      if (event.reason !== 'remove') return;
      this.#loads.delete(event.frameId);
      ended(event);
    });
  }

  #followDocuments(events: TabEvents): void {
    const loadOf = ({ id }: Request) => [...this.#loads].find(([, { loaderId }]) => loaderId === id) ?? [];
    events.on('response', (request, { type, response: { status } }) => {
      const [frameId, load] = type === 'Document' ? loadOf(request) : [];
      if (load) load.status = status;
      if (frameId === this.#tab.targetId) this.latest.status = status;
    });
    events.on('requestFailed', (request, { errorText, canceled }) => {
      const [frameId, load] = loadOf(request);
      if (frameId === this.#tab.targetId) Object.assign(this.latest, { error: errorText, cancelled: canceled });
      if (!load || !canceled) return;
      // Chrome cancels a navigation that was answered well only in order to download the answer.
      if (load.status === 200) this.emit('download');
      this.emit('expect', `loading ${frameId}`, 0);
    });
  }

  #expectPopup(url: string): void {
    this.emit('popup', url);
    this.emit('expect', 'popup', POPUP_MS);
  }
}
