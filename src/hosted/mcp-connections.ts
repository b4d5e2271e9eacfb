import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import getRawBody, { type RawBodyError } from 'raw-body';
import { withTimeout } from '../core/time.ts';
import { tools } from '../mcp/tools.ts';
import type { Gate } from './gate.ts';
import { ARRIVAL_MS, CONNECTIONS_PER_KEY, MAX_BODY_BYTES } from './limits.ts';
import { Refusal } from './refusal.ts';
import type { RunningCalls } from './running-calls.ts';

interface Dependencies {
  gate: Gate;
  calls: RunningCalls;
  idleMs: number;
  serve(tenant: string, transport: Transport): Promise<void>;
}

interface McpConnection {
  id: string;
  tenant: string;
  transport: StreamableHTTPServerTransport;
  /** How many of its requests have not been answered. */
  open: number;
  usedAt: number;
  idleTimer: ReturnType<typeof setTimeout>;
}

/** The fields of a message that are read before the SDK has validated it. */
type Message = { id?: RequestId; method?: unknown; params?: { name?: unknown; requestId?: RequestId } } | null;

/** `/mcp`: every key's MCP connections. Ending one cancels its calls, and leaves its lanes to their TTL. */
export class McpConnections {
  readonly #dependencies: Dependencies;
  readonly #byId = new Map<string, McpConnection>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  get size(): number {
    return this.#byId.size;
  }

  async serve(tenant: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Pillion sends only responses, so it offers no stream for a GET request.
    if (request.method !== 'POST' && request.method !== 'DELETE')
      throw new Refusal('method', { allow: 'POST, DELETE' });
    const body = request.method === 'POST' ? await readJson(request) : undefined;
    const messages = [body].flat() as Message[];
    const named = (method: string) => messages.filter((message) => message?.method === method);
    const [begins, calls] = [named('initialize').length > 0, named('tools/call').length];
    if (messages.length > 1) await this.#dependencies.gate.countKey(tenant, messages.length - 1);
    if (begins || calls > 0) this.#dependencies.calls.requireRoom(tenant, calls);

    const connection = begins ? await this.#open(tenant) : this.#find(tenant, request.headers['mcp-session-id']);
    const { transport } = connection;
    response.once('close', () => response.writableFinished || endWaits(transport, messages));
    connection.open++;
    try {
      await transport.handleRequest(request, response, body);
      // A call that is cancelled gets no answer, so nothing else would end its stream.
      for (const message of named('notifications/cancelled'))
        if (response.statusCode < 300) transport.closeSSEStream(message?.params?.requestId ?? '');
    } finally {
      connection.open--;
      connection.usedAt = performance.now();
      connection.idleTimer.refresh();
      if (!transport.sessionId) await transport.close();
    }
  }

  /** Another key's connection gets the same error as one that does not exist. */
  #find(tenant: string, id: string | string[] | undefined): McpConnection {
    if (!id) throw new Refusal('unconnected');
    const connection = this.#byId.get(String(id));
    if (connection?.tenant !== tenant) throw new Refusal('connection');
    return connection;
  }

  async #open(tenant: string): Promise<McpConnection> {
    this.#makeRoom(tenant);
    const id = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    const idleTimer = setTimeout(() => connection.open === 0 && transport.close(), this.#dependencies.idleMs).unref();
    const connection: McpConnection = { id, tenant, transport, open: 0, usedAt: performance.now(), idleTimer };
    transport.onclose = () => {
      clearTimeout(idleTimer);
      this.#byId.delete(id);
    };
    this.#byId.set(id, connection);
    await this.#dependencies.serve(tenant, transport);
    return connection;
  }

  /** At the limit, closes the connection that has been idle longest, since most clients never close theirs. */
  #makeRoom(tenant: string): void {
    const own = [...this.#byId.values()].filter((connection) => connection.tenant === tenant);
    if (own.length < CONNECTIONS_PER_KEY) return;
    const [oldest] = own.filter(({ open }) => open === 0).toSorted((one, other) => one.usedAt - other.usedAt);
    if (!oldest) throw new Refusal('connections', { 'retry-after': 5 });
    void oldest.transport.close();
  }
}

/** Cancels a dropped response's calls that wait for the person. Left waiting, one would use up the person's answer unseen. */
function endWaits(transport: Transport, messages: Message[]): void {
  for (const message of messages)
    if (message && tools.some(({ name, waitsForPerson }) => waitsForPerson && name === message.params?.name))
      transport.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: message.id } });
}

/** Reads a request's body as JSON. A body that is too large or too slow is refused as soon as that is known. */
async function readJson(request: IncomingMessage): Promise<unknown> {
  const reading = getRawBody(request, { length: request.headers['content-length'], limit: MAX_BODY_BYTES });
  const bytes = await withTimeout(ARRIVAL_MS, reading).catch(({ status }: RawBodyError) => {
    throw new Refusal(status === 413 ? 'size' : 'json');
  });
  if (!bytes) throw new Refusal('slow');
  try {
    // The decoder drops the byte order mark with which some shells begin a file.
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal('json');
  }
}
