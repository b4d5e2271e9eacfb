import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import { BoundedLog, clipCopy } from '../logs/bounded-log.ts';
import { type LogSource, originOfEntry } from '../logs/source.ts';
import { announcedBody, type BodyHolders } from './bodies.ts';
import type { Exchange, Headers, SocketMessage } from './exchange.ts';

const TRAFFIC_BOUNDS = { entries: 1000, characters: 4_000_000 };
const MAX_URL = 8000;
const MAX_HEADER = 4000;
const MAX_MESSAGE = 2000;
const KEPT_MESSAGES = 100;

/** All the hops of a redirect, which share one request id in Chrome. Each hop is an entry of its own in the log. */
interface Chain {
  /** The entries of the hops that reached the network, or may still do so. */
  hops: number[];
  /** The hop that is under way, if it is recorded. */
  last?: number;
  /** When that hop began, in seconds of Chrome's monotonic clock. */
  began: number;
  /** The headers from the wire that have arrived before their hop. */
  early: { sent: Headers[]; received: Headers[] };
  paired: { sent: number; received: number };
  /** A socket or stream that was cleared from the log, and comes back with its next message. */
  cleared?: Exchange;
}

type RequestFacts = Pick<Exchange, 'type' | 'method' | 'url' | 'headers' | 'body' | 'from'>;

/** One lane's requests. */
export class NetworkLog extends BoundedLog<Exchange> {
  readonly #chains = new Map<string, Chain>();
  readonly holders = new WeakMap<Exchange, BodyHolders>();

  constructor() {
    super(TRAFFIC_BOUNDS);
  }

  recorded(requestId: string): boolean {
    return this.#chains.get(requestId)?.last !== undefined;
  }

  override clear(exchanges: Exchange[]): void {
    for (const exchange of exchanges.filter(({ type }) => type === 'websocket' || type === 'eventsource')) {
      const chain = this.#chains.get(this.holders.get(exchange)?.requestId ?? '');
      if (chain) chain.cleared = { ...exchange, messages: undefined, bytes: 0 };
    }
    super.clear(exchanges);
  }

  follow(source: LogSource): void {
    const { events } = source.tab;
    events.on('request', (request, event) => this.#sent(source, request.session, event));
    events.on('wireHeaders', (requestId, side, headers, session) => {
      if (source.recording(session)) this.#pair(requestId, side, headers);
    });
    events.on('response', ({ id }, { response, timestamp, type }, session) =>
      this.#edit(id, timestamp, (exchange, ms) => {
        exchange.response = responseOf(response, ms);
        // Chrome announces a worker's script and a preflight as "other", and gives their type only now.
        if (exchange.type === 'other') exchange.type = type.toLowerCase();
        this.holders.get(exchange)?.sessions.unshift(session);
      }),
    );
    events.on('requestFinished', ({ id }, { timestamp, encodedDataLength }) =>
      this.#edit(id, timestamp, (exchange, ms) => {
        exchange.ms = ms;
        exchange.bytes = Math.max(0, encodedDataLength);
        if (exchange.response && exchange.bytes === 0 && /^http/.test(exchange.url))
          exchange.response.source ??= 'cache';
      }),
    );
    events.on('requestFailed', ({ id }, { timestamp, errorText, blockedReason, corsErrorStatus }) =>
      this.#edit(id, timestamp, (exchange, ms) => {
        exchange.ms = ms;
        // Chrome reports an abort when a response has no body to read, or becomes a download. Neither is a failure.
        if (exchange.response && errorText === 'net::ERR_ABORTED') return;
        const cors = corsErrorStatus && `CORS: ${corsErrorStatus.corsError}`;
        exchange.failure = [errorText, blockedReason && `blocked: ${blockedReason}`, cors].filter(Boolean).join(', ');
      }),
    );
    events.on('webSocketCreated', ({ requestId, url }, session) => {
      const facts = { type: 'websocket', method: 'GET', url, headers: {}, from: originOfEntry(session) };
      if (source.recording(session)) this.#begin(source.tab, session, requestId, 0, facts);
    });
    events.on('webSocketFrame', ({ requestId, response: { opcode, payloadData } }, sent, session) => {
      const data = opcode === 1 ? payloadData : Buffer.byteLength(payloadData, 'base64');
      if (source.recording(session)) this.#noteMessage(requestId, sent, data);
    });
  }

  /** Follows the details of WebSockets and event streams, which only this log needs. */
  followStreams({ recording }: LogSource, session: Session): void {
    session.on('Network.webSocketWillSendHandshakeRequest', ({ requestId, timestamp, request }) => {
      const chain = this.#chains.get(requestId);
      if (chain) chain.began = timestamp;
      this.#edit(requestId, timestamp, (exchange) =>
        Object.assign(exchange, { headers: clipHeaders(request.headers) }),
      );
    });
    session.on('Network.webSocketHandshakeResponseReceived', ({ requestId, timestamp, response }) =>
      this.#edit(requestId, timestamp, (exchange, waitMs) => {
        const { status, statusText, headers } = response;
        exchange.response = { status, statusText, headers: clipHeaders(headers), mimeType: '', waitMs };
      }),
    );
    session.on('Network.webSocketFrameError', ({ requestId, errorMessage }) =>
      this.#edit(requestId, 0, (exchange) => Object.assign(exchange, { failure: clipCopy(errorMessage, 500) })),
    );
    session.on('Network.webSocketClosed', ({ requestId, timestamp }) =>
      this.#edit(requestId, timestamp, (exchange, ms) => Object.assign(exchange, { ms })),
    );
    session.on('Network.eventSourceMessageReceived', ({ requestId, data }) => {
      if (recording(session)) this.#noteMessage(requestId, false, data);
    });
  }

  #noteMessage(requestId: string, sent: boolean, data: SocketMessage['data']): void {
    const chain = this.#chains.get(requestId);
    const cleared = chain?.cleared;
    if (cleared) {
      const back = this.add((id) => ({ ...cleared, id }));
      this.holders.set(back, { requestId, sessions: [] });
      Object.assign(chain, { last: back.id, cleared: undefined });
    }
    this.#edit(requestId, 0, (exchange) => {
      exchange.messages ??= { count: 0, latest: [] };
      exchange.messages.count++;
      exchange.bytes += typeof data === 'string' ? Buffer.byteLength(data) : data;
      const { latest } = exchange.messages;
      const kept = typeof data === 'string' ? clipCopy(data, MAX_MESSAGE) : data;
      if (latest.push({ sent, at: Date.now(), data: kept }) > KEPT_MESSAGES) latest.shift();
    });
  }

  #sent(source: LogSource, session: Session, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, timestamp, type = 'Other', frameId } = event;
    const chain = this.#chains.get(requestId);
    const before = redirectResponse && this.get(chain?.last);
    if (redirectResponse && chain) {
      this.#edit(requestId, timestamp, (exchange, ms) => {
        const redirect = { url: source.recording(session) ? clipCopy(request.url, MAX_URL) : '' };
        const response = responseOf(redirectResponse, ms);
        Object.assign(exchange, { response, redirect, ms, bytes: redirectResponse.encodedDataLength });
      });
      if (!event.redirectHasExtraInfo) chain.hops.pop();
      chain.last = undefined;
    }
    if (!source.recording(session) || chain?.last) return;
    const { method, url, headers } = request;
    const exchange = this.#begin(source.tab, session, requestId, timestamp, {
      type: type.toLowerCase(),
      method: clipCopy(method, 100),
      url,
      headers: clipHeaders(headers),
      body: announcedBody(request),
      from: originOfEntry(session) ?? (frameId && frameId !== source.tab.targetId ? 'frame' : undefined),
    });
    if (before?.redirect) before.redirect.id = exchange.id;
    this.#pair(requestId, 'sent');
    this.#pair(requestId, 'received');
  }

  #begin(tab: Tab, session: Session, requestId: string, began: number, facts: RequestFacts): Exchange {
    const url = clipCopy(facts.url, facts.url.startsWith('data:') ? 200 : MAX_URL);
    const exchange = this.add((id) => ({ id, tab: tab.id, at: Date.now(), wire: {}, bytes: 0, ...facts, url }));
    this.holders.set(exchange, { requestId, sessions: [session, tab.session] });
    const chain = this.#chain(requestId);
    chain.hops.push(exchange.id);
    Object.assign(chain, { last: exchange.id, began });
    return exchange;
  }

  #edit(requestId: string, timestamp: number, edit: (exchange: Exchange, ms: number) => void): void {
    const chain = this.#chains.get(requestId);
    if (chain) this.change(chain.last, (exchange) => edit(exchange, chain.began && (timestamp - chain.began) * 1000));
  }

  #pair(requestId: string, side: 'sent' | 'received', headers?: Protocol.Network.Headers): void {
    const { hops, early, paired } = this.#chain(requestId);
    if (headers) early[side].push(clipHeaders(headers));
    while (early[side].length > 0 && paired[side] < hops.length) {
      const next = early[side].shift();
      this.change(hops[paired[side]++], ({ wire }) => Object.assign(wire, { [side]: next }));
    }
  }

  #chain(requestId: string): Chain {
    let chain = this.#chains.get(requestId);
    if (chain) return chain;
    chain = { hops: [], began: 0, early: { sent: [], received: [] }, paired: { sent: 0, received: 0 } };
    this.#chains.set(requestId, chain);
    dropOldest(this.#chains, TRAFFIC_BOUNDS.entries * 2);
    return chain;
  }
}

function responseOf(response: Protocol.Network.Response, waitMs: number): Exchange['response'] {
  const { status, statusText, headers, mimeType, protocol, fromDiskCache, fromServiceWorker } = response;
  const source = fromServiceWorker ? 'service-worker' : fromDiskCache ? 'cache' : undefined;
  const clipped = { statusText: clipCopy(statusText, 200), headers: clipHeaders(headers) };
  return { status, ...clipped, mimeType, protocol, source, waitMs };
}

/** Clips the values, and lowercases the names, because Chrome reports the same header in both spellings. */
function clipHeaders(headers: Protocol.Network.Headers): Headers {
  const clip = (value: unknown) => clipCopy(String(value), MAX_HEADER);
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), clip(value)]));
}
