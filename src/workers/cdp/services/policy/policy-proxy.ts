import { once } from 'node:events';
import http, { type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { logError } from '../../../../core/fault.ts';
import { useOf } from '../../../../core/guards/network-policy.ts';
import { placeOf } from '../../../../core/guards/origins.ts';
import type { PolicyConnector } from './policy-connector.ts';

export type ProxyPorts = [web: number, sockets: number];

const FOR_ONE_HOP = /^(connection|keep-alive|proxy-.*|upgrade)$/i;
/** This is Chrome's own limit. */
const MAX_HEADERS = 256 * 1024;

/**
 * The proxy through which all traffic of a context with a network policy passes. It never decrypts, so it can tell a
 * WebSocket's tunnel from https only by giving it a port of its own. A refusal is a network error, never an HTTP answer.
 */
export class PolicyProxy {
  readonly #connector: PolicyConnector;
  readonly #agent = new http.Agent({ keepAlive: true, timeout: 30_000 });
  readonly #servers: Server[];
  readonly #clients = new Set<Duplex>();

  /** Rejects if a port that is asked for has been taken. */
  static async open(connector: PolicyConnector, ports: ProxyPorts = [0, 0]): Promise<PolicyProxy> {
    const proxy = new PolicyProxy(connector);
    try {
      for (const [index, server] of proxy.#servers.entries())
        await once(server.listen(ports[index], '127.0.0.1'), 'listening');
      return proxy;
    } catch (error) {
      proxy.close();
      throw error;
    }
  }

  private constructor(connector: PolicyConnector) {
    this.#connector = connector;
    const limits = { maxHeaderSize: MAX_HEADERS, requestTimeout: 0, keepAliveTimeout: 0 };
    const web = http.createServer(limits, (request, response) => this.#forward(request, response));
    web.on('connect', ({ url }, client, head) => this.#tunnel(client, head, this.#route(`https://${url}`, 'GET')));
    const sockets = http.createServer((request) => request.destroy());
    sockets.on('connect', ({ url = '' }, client, head) => this.#openSocket(url, client, head).catch(logError));
    this.#servers = [web, sockets];
    for (const server of this.#servers) {
      server.on('connection', (client) => {
        this.#clients.add(client);
        client.on('error', () => client.destroy()).once('close', () => this.#clients.delete(client));
      });
    }
  }

  get ports(): ProxyPorts {
    return this.#servers.map((server) => (server.address() as AddressInfo).port) as ProxyPorts;
  }

  /** For `Target.createBrowserContext`. Chrome sends WebSockets to the proxy named `socks`, whatever it speaks. */
  get settings() {
    const [web, sockets] = this.ports.map((port) => `http://127.0.0.1:${port}`);
    return { proxyServer: `http=${web};https=${web};socks=${sockets}`, proxyBypassList: '<-loopback>' };
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const client of this.#clients) client.destroy();
    this.#agent.destroy();
  }

  #route(url: string, method: string) {
    const place = placeOf(url);
    return place && this.#connector.routeTo(place, useOf(method));
  }

  #forward(request: IncomingMessage, response: ServerResponse): void {
    const { url = '', method = '', rawHeaders } = request;
    const [, path] = /^http:\/\/[^/]+(\/.*)$/.exec(url) ?? [];
    const route = path && this.#route(url, method);
    if (!route) return void response.destroy();
    const leniency = { insecureHTTPParser: true, maxHeaderSize: MAX_HEADERS };
    const headers = passedOn(rawHeaders);
    try {
      const onward = http.request({ ...route, ...leniency, agent: this.#agent, method, path, headers });
      onward.on('response', (answer) => passBack(answer, response));
      onward.on('error', () => {
        // A site may close an idle connection just as it is used.
        const again = onward.reusedSocket && useOf(method) === 'read' && !response.headersSent && !response.destroyed;
        if (again) this.#forward(request, response);
        else response.destroy();
      });
      response.once('close', () => response.writableFinished || onward.destroy());
      request.pipe(onward);
    } catch {
      // Node rejects some characters in a path or header that Chrome accepts. The page sees a network error.
      response.destroy();
    }
  }

  /** The site is dialled only once the socket has been admitted. Chrome gives up after a while, and the page tries again. */
  async #openSocket(authority: string, client: Duplex, head: Buffer): Promise<void> {
    const route = this.#route(`wss://${authority}`, 'CONNECT') ?? this.#route(`ws://${authority}`, 'CONNECT');
    // A tunnel does not say whether it is encrypted, so its scheme is that of its port.
    const place = placeOf(`${authority.endsWith(':443') ? 'wss' : 'ws'}://${authority}`);
    const admitted = route && place && (await this.#connector.admitsSocket(place));
    if (!client.destroyed) this.#tunnel(client, head, admitted ? route : undefined);
  }

  #tunnel(client: Duplex, head: Buffer, route: ReturnType<PolicyConnector['routeTo']>): void {
    if (!route) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const site = connect(route, () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      site.write(head);
      client.pipe(site).pipe(client);
    });
    site.on('error', () => client.destroy());
    client.once('close', () => site.destroy());
  }
}

function passBack(answer: IncomingMessage, response: ServerResponse): void {
  answer.on('error', () => response.destroy());
  try {
    response.sendDate = false;
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, passedOn(answer.rawHeaders));
    // The headers go at once, because a stream may send no data for a long time.
    if (!answer.headers['content-length']) response.flushHeaders();
    answer.pipe(response);
  } catch {
    // Node rejects some status lines and headers. The page sees a network error.
    response.destroy();
  }
}

/** Removes the hop-by-hop headers from Node's `rawHeaders`, and keeps the order and spelling of the rest. */
function passedOn(raw: string[]): string[] {
  return raw.filter((_, index) => !FOR_ONE_HOP.test(raw[index - (index % 2)] ?? ''));
}
