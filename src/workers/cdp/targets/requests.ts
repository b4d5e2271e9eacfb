import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../core/drop-oldest.ts';
import type { DocumentResponse } from '../../../core/walls/measurement.ts';
import type { Session } from '../connection/session.ts';
import type { Request, TabEvents } from './tab-events.ts';

const MAX_OPEN_REQUESTS = 5000;
/** This is more than the back/forward cache holds. */
const MAX_DOCUMENTS = 20;
/** Chrome is to keep no bodies, unless the lane's log enables the domain again with larger buffers. */
const NO_BODIES = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };

/** Follows a tab's requests across its frames and workers, and emits them on the tab's events. */
export class Requests {
  /** An abandoned request stays here, because one that outlives its page, such as a beacon, may still end. */
  readonly #open = new Map<string, Request>();
  readonly #inFlight = new Set<Request>();
  readonly #documents = new Map<string, DocumentResponse | undefined>();
  readonly #lengths = new Map<string | undefined, number>();
  readonly #mainId: string;
  readonly #events: TabEvents;

  constructor(mainId: string, events: TabEvents) {
    this.#mainId = mainId;
    this.#events = events;
    events.on('frameNavigated', ({ frameId, isMain }) => this.#abandon((each) => isMain || each.frameId === frameId));
    events.on('frameDetached', ({ frameId, session }) =>
      this.#abandon((each) => each.frameId === frameId && each.session === session),
    );
  }

  /** The requests that have not ended, and whose document is still there. */
  inFlight(): Request[] {
    return [...this.#inFlight];
  }

  /** The status and headers of one of the tab's latest pages. A page's loader id is also the id of its request. */
  documentResponse(loaderId: string | undefined): DocumentResponse | undefined {
    return this.#documents.get(loaderId ?? '');
  }

  /** The `Content-Length` of one of the latest documents in any frame, or 0 if that is not known. */
  documentLength(loaderId: string | undefined): number {
    return this.#lengths.get(loaderId) ?? 0;
  }

  follow(session: Session): void {
    const events = this.#events;
    // A request that began before the tab was attached is known only by its later events.
    const find = (id: string): Request =>
      this.#open.get(id) ?? { id, url: '', method: '', session, isMainDocument: false, answered: false };
    session.on('Network.requestWillBeSent', (event) => this.#begin(event, session));
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) =>
      events.emit('wireHeaders', requestId, 'sent', headers, session),
    );
    session.on('Network.responseReceivedExtraInfo', ({ requestId, statusCode, headers }) => {
      // A response that Chrome replaces with its own error page may be reported only here.
      if (statusCode >= 400 && !this.#documents.get(requestId)) this.#saveResponse(requestId, statusCode, headers);
      events.emit('wireHeaders', requestId, 'received', headers, session);
    });
    session.on('Network.responseReceived', (event) => {
      const request = find(event.requestId);
      request.answered = true;
      this.#saveResponse(request.id, event.response.status, event.response.headers);
      if (event.type === 'Document') this.#saveLength(event);
      events.emit('response', request, event, session);
    });
    session.on('Network.dataReceived', ({ requestId }) => events.emit('responseData', find(requestId)));
    session.on('Network.loadingFinished', (event) =>
      events.emit('requestFinished', this.#end(find(event.requestId)), event),
    );
    session.on('Network.loadingFailed', (event) =>
      events.emit('requestFailed', this.#end(find(event.requestId)), event, session),
    );
    session.on('Network.webSocketCreated', (event) => events.emit('webSocketCreated', event, session));
    session.on('Network.webSocketFrameSent', (event) => events.emit('webSocketFrame', event, true, session));
    session.on('Network.webSocketFrameReceived', (event) => events.emit('webSocketFrame', event, false, session));
    session.on('gone', () => this.#abandon((each) => each.session === session));
    session.post('Network.enable', NO_BODIES);
  }

  #begin(event: Protocol.Network.RequestWillBeSentEvent, session: Session): void {
    const { requestId: id, type, frameId, loaderId, redirectResponse } = event;
    const known = this.#open.get(id);
    // A cross-site frame's document is announced by two processes.
    if (known && !redirectResponse) return;
    const isMainDocument = type === 'Document' && frameId === this.#mainId;
    const { url, method } = event.request;
    const request = known ?? { id, url, method, type, frameId, loaderId, session, isMainDocument, answered: false };
    Object.assign(request, { url, method });
    dropOldest(this.#open.set(id, request), MAX_OPEN_REQUESTS);
    dropOldest(this.#inFlight.add(request), MAX_OPEN_REQUESTS);
    if (isMainDocument) dropOldest(this.#documents.set(id, undefined), MAX_DOCUMENTS);
    this.#events.emit('request', request, event);
  }

  #end(request: Request): Request {
    this.#open.delete(request.id);
    this.#inFlight.delete(request);
    return request;
  }

  #abandon(which: (request: Request) => boolean): void {
    for (const request of this.inFlight().filter(which)) {
      this.#inFlight.delete(request);
      this.#events.emit('requestAbandoned', request);
    }
  }

  #saveLength({ loaderId, response: { headers } }: Protocol.Network.ResponseReceivedEvent): void {
    const [, length] = Object.entries(headers).find(([name]) => /^content-length$/i.test(name)) ?? [];
    dropOldest(this.#lengths.set(loaderId, Number(length) || 0), MAX_DOCUMENTS);
  }

  #saveResponse(requestId: string, status: number, headers: Protocol.Network.Headers): void {
    if (!this.#documents.has(requestId)) return;
    const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]);
    this.#documents.set(requestId, { status, headers: Object.fromEntries(named) });
  }
}
