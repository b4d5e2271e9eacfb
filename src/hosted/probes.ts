import type { ServerResponse } from 'node:http';
import { version } from '../../package.json';
import type { Machines } from '../actors/machines.ts';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import { NO_REPLY } from '../core/reply.ts';
import type { Metrics } from './metrics.ts';
import type { RunningCalls } from './running-calls.ts';

export const PROBES = ['/live', '/ready', '/health', '/metrics'];

/** The endpoints for an orchestrator and a monitor. They need no key, so they give only states and counts. */
export class Probes {
  readonly #machines: Machines;
  readonly #calls: RunningCalls;
  readonly #metrics: Metrics;
  #asking?: Promise<boolean>;

  constructor(machines: Machines, calls: RunningCalls, metrics: Metrics) {
    this.#machines = machines;
    this.#calls = calls;
    this.#metrics = metrics;
  }

  async serve(path: string, response: ServerResponse): Promise<void> {
    const say = (status: number, type: string, body: string) =>
      void response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
    const { registry } = this.#metrics;
    if (path === '/metrics') return say(200, registry.contentType, await registry.metrics());
    if (path === '/live') return say(200, 'text/plain', 'live\n');
    const status = this.#calls.draining ? 'stopping' : (await this.#reachable()) ? 'ready' : 'unreachable';
    const code = status === 'ready' ? 200 : 503;
    if (path === '/ready') return say(code, 'text/plain', `${status}\n`);
    const { browser, lanes, tabs, claims } = this.#machines.overview();
    const uptimeSeconds = Math.round(process.uptime());
    const health = { status, version, uptimeSeconds, browser, lanes: lanes.length, tabs, claims };
    say(code, 'application/json', `${JSON.stringify(health)}\n`);
  }

  /** Starts Chrome. No call would do that, because a load balancer sends none to a server that is not ready. */
  wakeBrowser(): void {
    this.#machines.send({ type: 'browser.need', browser: MAIN_BROWSER, reply: NO_REPLY });
  }

  /** Whether Chrome itself answers. Requests that overlap share one question to it. */
  #reachable(): Promise<boolean> {
    this.#asking ??= this.#machines.ask({ type: 'browser.probe', browser: MAIN_BROWSER }).finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }
}
