import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Machines } from '../actors/machines.ts';
import type { Paths } from '../actors/paths.ts';
import { logSocketError, traceOf } from '../core/fault.ts';
import { refuseSocket, type ViewerHandlers } from '../web/listen.ts';
import { serveDownloads } from './downloads.ts';
import { Gate } from './gate.ts';
import type { Keys } from './keys.ts';
import type { Limits } from './limits.ts';
import { log } from './log.ts';
import { McpConnections } from './mcp-connections.ts';
import { Metrics } from './metrics.ts';
import { PROBES, Probes } from './probes.ts';
import { Refusal } from './refusal.ts';
import { RunningCalls } from './running-calls.ts';
import type { Tenants } from './tenants.ts';

interface Dependencies {
  machines: Machines;
  paths: Paths;
  publicUrl?: string;
  tenants: Tenants;
  viewer: ViewerHandlers;
  keys: Keys;
  limits: Limits;
  trustProxy: boolean;
}

/** Routes a hosted server's requests: to the probes, to MCP and the downloads, which need a key, or else to the viewer. */
export class Router {
  readonly calls: RunningCalls;
  readonly probes: Probes;
  readonly #dependencies: Dependencies;
  readonly #prefix: string;
  readonly #gate: Gate;
  readonly #metrics: Metrics;
  readonly #connections: McpConnections;

  constructor(dependencies: Dependencies) {
    const { machines, tenants, limits, publicUrl } = dependencies;
    this.#dependencies = dependencies;
    this.#prefix = publicUrl ? new URL(publicUrl).pathname : '/';
    this.#gate = new Gate(dependencies);
    this.#metrics = new Metrics(machines);
    this.calls = new RunningCalls(this.#metrics);
    this.probes = new Probes(machines, this.calls, this.#metrics);
    this.#connections = new McpConnections({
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
      this.#gate.applyForwardedHost(request);
      await this.#gate.countAddress(request);
      await this.#dependencies.viewer.upgrade(request, stream, head);
    } catch (error) {
      refuseSocket(stream, this.#note(error).status);
    }
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { paths, viewer } = this.#dependencies;
    const [asked = ''] = (request.url ?? '').split('?');
    this.#gate.applyForwardedHost(request);
    // The probes are not under the public URL's path, so a proxy that forwards that path does not publish them.
    if (PROBES.includes(asked)) {
      // /live and /ready have no rate limit, because an orchestrator that gets a 429 restarts a healthy server.
      if (asked === '/health' || asked === '/metrics') await this.#gate.countAddress(request);
      return this.probes.serve(asked, response);
    }
    // A proxy may or may not strip the public URL's path.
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
    // Requests past a rate limit are only counted, so that a flood cannot fill the log.
    if (refusal.status !== 429 && refusal.reason !== 'method') log('refused', { reason: refusal.reason });
    return refusal;
  }
}
