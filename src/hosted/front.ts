import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Machines } from '../actors/machines.ts';
import type { Paths } from '../actors/paths.ts';
import { logSocketError, traceOf } from '../core/fault.ts';
import { refuseSocket, type ViewerHandlers } from '../web/listen.ts';
import { Connections } from './connections.ts';
import { serveDownloads } from './downloads.ts';
import { Gate } from './gate.ts';
import type { Keys } from './keys.ts';
import type { Limits } from './limits.ts';
import { log } from './log.ts';
import { Metrics } from './metrics.ts';
import { PROBES, Probes } from './probes.ts';
import { Refusal } from './refusal.ts';
import { RunningCalls } from './running-calls.ts';
import type { Tenants } from './tenants.ts';

interface Needs {
  machines: Machines;
  paths: Paths;
  publicUrl?: string;
  tenants: Tenants;
  viewer: ViewerHandlers;
  keys: Keys;
  limits: Limits;
  trustProxy: boolean;
}

/** Everything on the one port: the probes, then what needs a key, and the viewer for the rest. */
export class Front {
  readonly calls: RunningCalls;
  readonly probes: Probes;
  readonly #needs: Needs;
  readonly #prefix: string;
  readonly #gate: Gate;
  readonly #metrics: Metrics;
  readonly #connections: Connections;

  constructor(needs: Needs) {
    const { machines, tenants, limits, publicUrl } = needs;
    this.#needs = needs;
    this.#prefix = publicUrl ? new URL(publicUrl).pathname : '/';
    this.#gate = new Gate(needs);
    this.#metrics = new Metrics(machines);
    this.calls = new RunningCalls(this.#metrics);
    this.probes = new Probes(machines, this.calls, this.#metrics);
    this.#connections = new Connections({
      gate: this.#gate,
      calls: this.calls,
      idleMs: limits.PILLION_CONNECTION_IDLE * 1000,
      serve: (tenant, transport) => tenants.serve(tenant, transport, this.calls.watcherFor(tenant)),
    });
    this.#metrics.gauge('connections', 'Open MCP connections', () => this.#connections.size);
  }

  async request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      await this.#route(request, response);
    } catch (error) {
      const refusal = this.#note(error);
      if (response.headersSent) response.destroy();
      else refusal.answer(request, response);
    }
  }

  async upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    stream.on('error', logSocketError);
    try {
      this.#gate.unwrap(request);
      await this.#gate.countAddress(request);
      await this.#needs.viewer.upgrade(request, stream, head);
    } catch (error) {
      refuseSocket(stream, this.#note(error).status);
    }
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { paths, viewer } = this.#needs;
    const [asked = ''] = (request.url ?? '').split('?');
    this.#gate.unwrap(request);
    // Never under the prefix, so that a proxy which passes that on publishes none of them.
    if (PROBES.includes(asked)) {
      // An orchestrator that is told 429 would restart a healthy server.
      if (asked === '/health' || asked === '/metrics') await this.#gate.countAddress(request);
      return this.probes.serve(asked, response);
    }
    // A proxy may take the prefix off, or leave it.
    const routes = [asked.startsWith(this.#prefix) ? asked.slice(this.#prefix.length - 1) : asked, asked];
    if (routes.some((path) => /^\/mcp\/?$/.test(path)))
      return this.#connections.serve(await this.#gate.admit(request), request, response);
    const [download, name = ''] = /^\/downloads(?:\/(.*))?$/.exec(routes[0] ?? '') ?? [];
    if (download)
      return serveDownloads(paths.tenant(await this.#gate.admit(request)).downloads, name, request, response);
    await this.#gate.countAddress(request);
    return viewer.request(request, response);
  }

  #note(error: unknown): Refusal {
    if (!(error instanceof Refusal)) log('error', { trace: traceOf(error) });
    const refusal = error instanceof Refusal ? error : new Refusal('internal');
    this.#metrics.noteRefusal(refusal.reason);
    // A flood is counted, and fills no log.
    if (refusal.status !== 429 && refusal.reason !== 'method') log('refused', { reason: refusal.reason });
    return refusal;
  }
}
