import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { readJson } from './body.ts';
import type { Gate } from './gate.ts';
import { CONNECTIONS_PER_KEY } from './limits.ts';
import { Refusal } from './refusal.ts';
import type { RunningCalls } from './running-calls.ts';

interface Needs {
  gate: Gate;
  calls: RunningCalls;
  idleMs: number;
  serve(tenant: string, transport: Transport): Promise<void>;
}

interface Connection {
  id: string;
  tenant: string;
  transport: StreamableHTTPServerTransport;
  /** Its requests that have not been answered. */
  open: number;
  usedAt: number;
  reaper: ReturnType<typeof setTimeout>;
}

/** As much of a message as is looked at before the SDK has checked it. */
type Message = { id?: RequestId; method?: unknown; params?: { name?: unknown; requestId?: RequestId } } | null;

/** `/mcp`: every key's MCP connections. Ending one cancels its calls, and leaves its lanes to their TTL. */
export class Connections {
  readonly #needs: Needs;
  readonly #byId = new Map<string, Connection>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  get size(): number {
    return this.#byId.size;
  }

  async serve(tenant: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Pillion says nothing unasked, so it offers no stream to GET.
    if (request.method !== 'POST' && request.method !== 'DELETE')
      throw new Refusal('method', { allow: 'POST, DELETE' });
    const body = request.method === 'POST' ? await readJson(request) : undefined;
    const messages = [body].flat() as Message[];
    const named = (method: string) => messages.filter((message) => message?.method === method);
    const [begins, calls] = [named('initialize').length > 0, named('tools/call').length];
    if (messages.length > 1) await this.#needs.gate.countKey(tenant, messages.length - 1);
    if (begins || calls > 0) this.#needs.calls.requireRoom(tenant, calls);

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
      connection.reaper.refresh();
      if (!transport.sessionId) await transport.close();
    }
  }

  /** Another key's connection is one that does not exist. */
  #find(tenant: string, id: string | string[] | undefined): Connection {
    if (!id) throw new Refusal('unconnected');
    const connection = this.#byId.get(String(id));
    if (connection?.tenant !== tenant) throw new Refusal('connection');
    return connection;
  }

  async #open(tenant: string): Promise<Connection> {
    this.#makeRoom(tenant);
    const id = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    const reaper = setTimeout(() => connection.open === 0 && transport.close(), this.#needs.idleMs).unref();
    const connection: Connection = { id, tenant, transport, open: 0, usedAt: performance.now(), reaper };
    transport.onclose = () => {
      clearTimeout(reaper);
      this.#byId.delete(id);
    };
    this.#byId.set(id, connection);
    await this.#needs.serve(tenant, transport);
    return connection;
  }

  /** Most clients leave without a word, so the longest idle gives way. */
  #makeRoom(tenant: string): void {
    const own = [...this.#byId.values()].filter((connection) => connection.tenant === tenant);
    if (own.length < CONNECTIONS_PER_KEY) return;
    const [oldest] = own.filter(({ open }) => open === 0).toSorted((one, other) => one.usedAt - other.usedAt);
    if (!oldest) throw new Refusal('connections', { 'retry-after': 5 });
    void oldest.transport.close();
  }
}

/** MCP lets calls outlast a dropped response. A wait for the person would only take their answer from the next one. */
function endWaits(transport: Transport, messages: Message[]): void {
  for (const message of messages)
    if (message?.params?.name === 'showBrowser')
      transport.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: message.id } });
}
