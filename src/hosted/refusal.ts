import type { IncomingMessage, ServerResponse } from 'node:http';
import { ARRIVAL_MS, CALLS_PER_KEY, CONNECTIONS_PER_KEY, MAX_BODY_BYTES } from './limits.ts';

/** Closing on a client that is still sending would reset the connection, and lose the answer with it. */
const LINGER_MS = 2000;

const REFUSALS = {
  json: [400, 'the body is not JSON', 'send one JSON-RPC message, in UTF-8'],
  unconnected: [400, 'the request has no Mcp-Session-Id', 'send initialize first, then the id from its answer'],
  key: [401, 'the key is missing or unknown', 'send yours as x-api-key, or as a bearer token'],
  host: [403, 'this server does not answer to that host name', 'use its PILLION_PUBLIC_URL, or set that to the name'],
  origin: [403, 'pages of other origins may not call this server', 'use an MCP client, or send no Origin'],
  connection: [404, 'there is no such MCP connection: it ended, or lay idle', 'send initialize again; lanes are kept'],
  file: [404, 'this key has no such download', 'list its files at downloads/'],
  method: [405, 'this address does not take that method', 'use one that the Allow header names'],
  slow: [408, `the body did not arrive within ${ARRIVAL_MS / 1000} s`, 'send it again'],
  size: [413, `the body is larger than ${MAX_BODY_BYTES / 1e6} MB`, 'send less'],
  key_rate: [429, 'this key has made too many requests', 'wait for Retry-After, or raise PILLION_KEY_RATE'],
  address_rate: [429, 'this address has made too many requests without a key', 'wait for Retry-After'],
  connections: [429, `this key has ${CONNECTIONS_PER_KEY} MCP connections, all busy`, 'reuse one, or end one'],
  calls: [429, `this key has ${CALLS_PER_KEY} calls under way`, 'wait for some, or cancel them'],
  internal: [500, 'the request failed inside Pillion', "try again; the server's log has the cause"],
  unavailable: [503, 'this server is starting or stopping, so the request did nothing', 'try again shortly'],
} as const;

export type Reason = keyof typeof REFUSALS;

/** An HTTP request's error, with its status. Any handler may throw one, and the router sends it. */
export class Refusal extends Error {
  readonly reason: Reason;
  readonly #headers: Record<string, string | number>;

  constructor(reason: Reason, headers: Record<string, string | number> = {}) {
    const [, what, next] = REFUSALS[reason];
    super(`[REFUSED] ${what} -- ${next}`);
    this.reason = reason;
    this.#headers = headers;
  }

  get status(): number {
    return REFUSALS[this.reason][0];
  }

  /** Answers at once, as a JSON-RPC error, however much of the request is still to come. */
  answer(request: IncomingMessage, response: ServerResponse): void {
    const code = this.reason === 'json' ? -32700 : this.reason === 'connection' ? -32001 : -32000;
    const body = JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message: this.message } });
    const headers = { ...this.#headers, 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
    if (request.complete) return void response.writeHead(this.status, headers).end(body);
    response.writeHead(this.status, { ...headers, connection: 'close' }).write(body);
    const linger = setTimeout(() => response.end(), LINGER_MS);
    response.once('close', () => clearTimeout(linger));
    request.resume().once('end', () => response.end());
  }
}
