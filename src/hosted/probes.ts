import type { ServerResponse } from 'node:http';
import { version } from '../../package.json';
import type { System } from '../actors/system.ts';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import { UNHEARD } from '../core/reply.ts';
import { alreadyGone } from '../core/with-timeout.ts';
import type { Metrics } from './metrics.ts';
import type { RunningCalls } from './running-calls.ts';

export const PROBES = ['/live', '/ready', '/health', '/metrics'];

const ANSWER_MS = 2000;

/** What an orchestrator and a monitor ask. It needs no key, so it tells only states and counts. */
export class Probes {
  readonly #system: System;
  readonly #calls: RunningCalls;
  readonly #metrics: Metrics;
  #asking?: Promise<boolean>;

  constructor(system: System, calls: RunningCalls, metrics: Metrics) {
    this.#system = system;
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
    const { browser, lanes, tabs, claims } = this.#system.overview();
    const uptimeSeconds = Math.round(process.uptime());
    const health = { status, version, uptimeSeconds, browser, lanes: lanes.length, tabs, claims };
    say(code, 'application/json', `${JSON.stringify(health)}\n`);
  }

  /** A server that is not ready is sent no call, so no call would start its Chrome. */
  wakeBrowser(): void {
    this.#system.send({ type: 'browser.need', browser: MAIN_BROWSER, reply: UNHEARD });
  }

  /** Chrome itself must answer. However many ask, it is asked once at a time. */
  #reachable(): Promise<boolean> {
    this.#asking ??= this.#ask().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }

  async #ask(): Promise<boolean> {
    const { browser } = this.#system.overview();
    if (browser === 'stopped') this.wakeBrowser();
    if (browser !== 'running') return false;
    const asked = this.#system.cdpOf(undefined).call('flushCookies', null, ANSWER_MS);
    if (await asked.then(() => true, alreadyGone)) return true;
    // One beat sets off the check that replaces a frozen Chrome.
    this.#system.heartbeat.hold()();
    return false;
  }
}
