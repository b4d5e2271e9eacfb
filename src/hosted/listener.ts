import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codedError, messageOf } from '../core/fault.ts';
import { withTimeout } from '../core/time.ts';
import { ARRIVAL_MS } from './limits.ts';
import { Refusal } from './refusal.ts';
import type { Router } from './router.ts';

export interface Endpoint {
  host: string;
  port: number;
}

/** This must be longer than a proxy keeps an idle connection, or the proxy could send a call on one that is closing. */
const KEEP_ALIVE_MS = 130_000;
const FLUSH_MS = 1000;

/** The HTTP server. It takes its port before anything else starts, and answers 503 until it has a router. */
export class Listener {
  router?: Router;
  readonly #server: Server;
  readonly #unanswered = new Set<ServerResponse>();

  static async open({ host, port }: Endpoint): Promise<Listener> {
    const opened = new Listener();
    try {
      await once(opened.#server.listen(port, host), 'listening');
      return opened;
    } catch (cause) {
      const what = `--http cannot listen on port ${port} of ${host}: ${messageOf(cause)}`;
      const code = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'IN_USE' : 'BAD_SETTING';
      throw codedError(code, what, 'give a free port, on an address of this machine', { cause });
    }
  }

  private constructor() {
    const timeouts = { headersTimeout: ARRIVAL_MS, connectionsCheckingInterval: 1000, keepAliveTimeout: KEEP_ALIVE_MS };
    this.#server = createServer(timeouts, (request, response) => {
      if (!this.router) return new Refusal('unavailable', { 'retry-after': 1 }).answer(request, response);
      this.#unanswered.add(response.once('close', () => this.#unanswered.delete(response)));
      void this.router.request(request, response);
    });
    this.#server.on(
      'upgrade',
      (request, stream, head) => this.router?.upgrade(request, stream, head) ?? stream.destroy(),
    );
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Stops listening, and waits briefly for the last responses to be sent. */
  async close(): Promise<void> {
    this.#server.close();
    await withTimeout(FLUSH_MS, Promise.allSettled([...this.#unanswered].map((response) => once(response, 'close'))));
  }
}
