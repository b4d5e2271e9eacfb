import type { Protocol } from 'devtools-protocol';
import { awakeNow } from '../../../../core/awake.ts';
import type { Session } from '../../connection/session.ts';

/** What can change a report. Documents are followed by their frames, and images, fonts and beacons not at all. */
const AWAITED = new Set<Protocol.Network.ResourceType | undefined>(['Fetch', 'XHR', 'Script', 'Stylesheet']);
/** A body of unknown length that takes longer than this is a stream. */
const BODY_MS = 1500;
/** Chrome leaves a body that it may not store unread until the page asks for it, which may be never. */
const UNREAD_MS = 400;
const KEPT_KEYS = 500;

export interface Request {
  /** The same for each round of a poll. */
  key: string;
  frameId?: string;
  session: Session;
  /** When it stops being worth waiting for. */
  until: number;
  /** How long a pause in its body may be, if more of it is a reason to go on waiting. */
  pause?: number;
}

/** A tab's requests in flight, in all its frames. */
export class Requests {
  readonly #open = new Map<string, Request>();
  /** How often each was made while nobody was acting on the page. */
  readonly #unprompted = new Map<string, number>();
  readonly #started: (request: Request) => boolean;
  readonly #changed: (request: Request) => void;

  /** `started` says whether anyone was watching. */
  constructor(started: (request: Request) => boolean, changed: (request: Request) => void) {
    this.#started = started;
    this.#changed = changed;
  }

  follow(session: Session): void {
    session.on('Network.requestWillBeSent', ({ requestId, loaderId, type, frameId, request: { method, url } }) => {
      // A worker's script has no loader, and its end is told only to the worker.
      if (!AWAITED.has(type) || !loaderId || this.#open.has(requestId)) return;
      const key = `${method} ${url.slice(0, 300).replace(/[\d.]{6,}(?=&|$)/g, '')}`;
      const request = { key, frameId, session, until: Number.POSITIVE_INFINITY };
      this.#open.set(requestId, request);
      if (this.#started(request)) return;
      if (this.#unprompted.size >= KEPT_KEYS) this.#unprompted.clear();
      this.#unprompted.set(key, (this.#unprompted.get(key) ?? 0) + 1);
    });
    session.on('Network.responseReceived', (answer) => this.#answered(answer));
    session.on('Network.dataReceived', ({ requestId }) => {
      const request = this.#open.get(requestId);
      if (request?.pause) request.until = awakeNow() + request.pause;
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.loadingFailed', ({ requestId }) => this.#end(requestId));
    session.on('gone', () => this.drop((request) => request.session === session));
  }

  keysInFlight(): Set<string> {
    return new Set([...this.#open.values()].map(({ key }) => key));
  }

  isPoll({ key }: Request): boolean {
    return (this.#unprompted.get(key) ?? 0) >= 2;
  }

  /** Nothing more is heard of a request once its document has gone. */
  drop(test: (request: Request) => boolean): void {
    for (const [id, request] of this.#open) if (test(request)) this.#end(id);
  }

  forgetPage(): void {
    this.drop(() => true);
    this.#unprompted.clear();
  }

  #answered({
    requestId,
    type,
    response: { status, mimeType, headers },
  }: Protocol.Network.ResponseReceivedEvent): void {
    const request = this.#open.get(requestId);
    if (!request || type === 'Script' || type === 'Stylesheet') return;
    const header = (name: string) => Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
    const length = header('content-length');
    const nothingToAwait = mimeType === 'text/event-stream' || status === 204 || length === '0';
    const mayGoUnread = type === 'Fetch' && /no-store/i.test(header('cache-control') ?? '');
    request.until = nothingToAwait ? 0 : awakeNow() + (mayGoUnread ? UNREAD_MS : BODY_MS);
    if (length || mimeType === 'application/json') request.pause = BODY_MS;
    this.#changed(request);
  }

  #end(id: string): void {
    const request = this.#open.get(id);
    if (!request) return;
    this.#open.delete(id);
    request.until = 0;
    this.#changed(request);
  }
}
