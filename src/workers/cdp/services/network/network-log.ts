import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Session } from '../../connection/session.ts';
import { BoundedLog, clipCopy } from '../logs/bounded-log.ts';
import type { Source } from '../logs/source.ts';
import { announcedBody } from './bodies.ts';
import type { Exchange, Headers, SocketMessage } from './exchange.ts';

const TRAFFIC_BOUNDS = { entries: 1000, characters: 4_000_000 };
const MAX_URL = 8000;
const MAX_HEADER = 4000;
const MAX_MESSAGE = 2000;
const KEPT_MESSAGES = 100;

/** What Chrome calls one request: all the hops of a redirect. */
interface Chain {
  /** The hops that went to the network, or may yet. */
  hops: number[];
  /** The hop that is under way, if it is recorded. */
  last?: number;
  /** When that began, by Chrome's steady clock, in seconds. */
  began: number;
  /** Headers from the network come by another way, in the hops' order but before or after their hop. */
  early: { sent: Headers[]; received: Headers[] };
  paired: { sent: number; received: number };
  /** A socket or stream that was cleared from the log, and comes back with its next message. */
  cleared?: Exchange;
}

/** One lane's requests. */
export class NetworkLog extends BoundedLog<Exchange> {
  readonly #chains = new Map<string, Chain>();
  /** Where Chrome holds an exchange's bodies. */
  readonly holders = new WeakMap<Exchange, { requestId: string; sessions: Session[] }>();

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

  follow(source: Source): void {
    const { session } = source;
    session.on('Network.requestWillBeSent', (event) => this.#sent(source, event));
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) => {
      if (source.recording()) this.#pair(requestId, 'sent', headers);
    });
    session.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) => {
      if (source.recording()) this.#pair(requestId, 'received', headers);
    });
    session.on('Network.responseReceived', ({ requestId, response, timestamp, type }) =>
      this.#edit(requestId, timestamp, (exchange, ms) => {
        exchange.response = responseOf(response, ms);
        // A worker's script begins as one, and a preflight as "other".
        if (exchange.type === 'other') exchange.type = type.toLowerCase();
        this.holders.get(exchange)?.sessions.unshift(session);
      }),
    );
    session.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) =>
      this.#edit(requestId, timestamp, (exchange, ms) => {
        exchange.ms = ms;
        exchange.bytes = Math.max(0, encodedDataLength);
        if (exchange.response && exchange.bytes === 0 && /^http/.test(exchange.url))
          exchange.response.source ??= 'cache';
      }),
    );
    session.on('Network.loadingFailed', ({ requestId, timestamp, errorText, blockedReason, corsErrorStatus }) =>
      this.#edit(requestId, timestamp, (exchange, ms) => {
        exchange.ms = ms;
        // Chrome calls it an abort when there is no body to read, or the answer becomes a download.
        if (exchange.response && errorText === 'net::ERR_ABORTED') return;
        const cors = corsErrorStatus && `CORS: ${corsErrorStatus.corsError}`;
        exchange.failure = [errorText, blockedReason && `blocked: ${blockedReason}`, cors].filter(Boolean).join(', ');
      }),
    );
    this.#followSockets(source);
  }

  #followSockets(source: Source): void {
    const { session } = source;
    const said = (requestId: string, sent: boolean, data: SocketMessage['data']) =>
      source.recording() && this.#noteMessage(requestId, sent, data);
    const dataOf = ({ opcode, payloadData }: Protocol.Network.WebSocketFrame) =>
      opcode === 1 ? payloadData : Buffer.byteLength(payloadData, 'base64');

    session.on('Network.webSocketCreated', ({ requestId, url }) => {
      if (source.recording()) this.#begin(source, requestId, 0, { type: 'websocket', method: 'GET', url, headers: {} });
    });
    session.on('Network.webSocketWillSendHandshakeRequest', ({ requestId, timestamp, request }) => {
      const chain = this.#chains.get(requestId);
      if (chain) chain.began = timestamp;
      this.#edit(requestId, timestamp, (exchange) => Object.assign(exchange, { headers: kept(request.headers) }));
    });
    session.on('Network.webSocketHandshakeResponseReceived', ({ requestId, timestamp, response }) =>
      this.#edit(requestId, timestamp, (exchange, waitMs) => {
        const { status, statusText, headers } = response;
        exchange.response = { status, statusText, headers: kept(headers), mimeType: '', waitMs };
      }),
    );
    session.on('Network.webSocketFrameError', ({ requestId, errorMessage }) =>
      this.#edit(requestId, 0, (exchange) => Object.assign(exchange, { failure: clipCopy(errorMessage, 500) })),
    );
    session.on('Network.webSocketClosed', ({ requestId, timestamp }) =>
      this.#edit(requestId, timestamp, (exchange, ms) => Object.assign(exchange, { ms })),
    );
    session.on('Network.webSocketFrameSent', ({ requestId, response }) => said(requestId, true, dataOf(response)));
    session.on('Network.webSocketFrameReceived', ({ requestId, response }) => said(requestId, false, dataOf(response)));
    session.on('Network.eventSourceMessageReceived', ({ requestId, data }) => said(requestId, false, data));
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

  #sent(source: Source, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, timestamp, type = 'Other', frameId } = event;
    const chain = this.#chains.get(requestId);
    const before = redirectResponse && this.get(chain?.last);
    if (redirectResponse && chain) {
      this.#edit(requestId, timestamp, (exchange, ms) => {
        const redirect = { url: source.recording() ? clipCopy(request.url, MAX_URL) : '' };
        const response = responseOf(redirectResponse, ms);
        Object.assign(exchange, { response, redirect, ms, bytes: redirectResponse.encodedDataLength });
      });
      if (!event.redirectHasExtraInfo) chain.hops.pop();
      chain.last = undefined;
    }
    // A cross-site frame's document is announced in both processes.
    if (!source.recording() || chain?.last) return;
    const { method, url, headers } = request;
    const exchange = this.#begin(source, requestId, timestamp, {
      type: type.toLowerCase(),
      method: clipCopy(method, 100),
      url,
      headers: kept(headers),
      body: announcedBody(request),
      from: source.from ?? (frameId && frameId !== source.tab.targetId ? 'frame' : undefined),
    });
    if (before?.redirect) before.redirect.id = exchange.id;
    this.#pair(requestId, 'sent');
    this.#pair(requestId, 'received');
  }

  #begin(
    { tab, session, from }: Source,
    requestId: string,
    began: number,
    facts: Pick<Exchange, 'type' | 'method' | 'url' | 'headers' | 'body' | 'from'>,
  ): Exchange {
    const url = clipCopy(facts.url, facts.url.startsWith('data:') ? 200 : MAX_URL);
    const exchange = this.add((id) => ({ id, tab: tab.id, at: Date.now(), wire: {}, bytes: 0, from, ...facts, url }));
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
    if (headers) early[side].push(kept(headers));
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
  return { status, statusText: clipCopy(statusText, 200), headers: kept(headers), mimeType, protocol, source, waitMs };
}

/** In lower case, since Chrome tells the same header in both spellings. */
function kept(headers: Protocol.Network.Headers): Headers {
  const entries = Object.entries(headers).map(([name, value]) => [
    name.toLowerCase(),
    clipCopy(String(value), MAX_HEADER),
  ]);
  return Object.fromEntries(entries);
}
