import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fault, messageOf, PillionError } from '../core/fault.ts';
import { withTimeout } from '../core/with-timeout.ts';
import type { Front } from './front.ts';
import { ARRIVAL_MS } from './limits.ts';
import { Refusal } from './refusal.ts';

export interface Endpoint {
  host: string;
  port: number;
}

/** Longer than a proxy keeps an idle connection, or it would send a call down one that is closing. */
const KEEP_ALIVE_MS = 130_000;
const FLUSH_MS = 1000;

/** The listening socket. It is taken before anything starts, and says 503 until it has a front. */
export class Port {
  front?: Front;
  readonly #server: Server;
  readonly #unanswered = new Set<ServerResponse>();

  static async open({ host, port }: Endpoint): Promise<Port> {
    const opened = new Port();
    try {
      await once(opened.#server.listen(port, host), 'listening');
      return opened;
    } catch (cause) {
      const what = `--http cannot listen on port ${port} of ${host}: ${messageOf(cause)}`;
      const code = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'IN_USE' : 'BAD_SETTING';
      throw new PillionError(fault(code, what, 'give a free port, on an address of this machine'), { cause });
    }
  }

  private constructor() {
    const patience = { headersTimeout: ARRIVAL_MS, connectionsCheckingInterval: 1000, keepAliveTimeout: KEEP_ALIVE_MS };
    this.#server = createServer(patience, (request, response) => {
      if (!this.front) return new Refusal('unavailable', { 'retry-after': 1 }).answer(request, response);
      this.#unanswered.add(response.once('close', () => this.#unanswered.delete(response)));
      void this.front.request(request, response);
    });
    this.#server.on(
      'upgrade',
      (request, stream, head) => this.front?.upgrade(request, stream, head) ?? stream.destroy(),
    );
  }

  get number(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Lets the last answers leave. */
  async close(): Promise<void> {
    this.#server.close();
    await withTimeout(FLUSH_MS, Promise.allSettled([...this.#unanswered].map((response) => once(response, 'close'))));
  }
}
