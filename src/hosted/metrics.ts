import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { AnyMachineSnapshot, InspectionEvent } from 'xstate';
import type { System } from '../actors/system.ts';
import { faultText } from '../core/fault.ts';
import { targetsOf } from '../machines/targets-of.ts';
import { log } from './log.ts';
import type { Reason } from './refusal.ts';

const REFUSING_CODES = ['REFUSED', 'LOCKED', 'PATH_NOT_ALLOWED', 'LANE_LIMIT', 'TAB_LIMIT'];
const RESTARTS: Record<string, string> = { 'browser.backingOff': 'chrome', 'browser.reconnecting': 'connection' };

/** What `/metrics` tells. Every label's value is a word of Pillion's own, and never a caller's or a page's. */
export class Metrics {
  readonly registry = new Registry();
  readonly #calls = this.#counter('calls', 'Tool calls that ended, by ok or error code', 'tool', 'outcome');
  readonly #refusals = this.#counter('refusals', 'Requests and calls that were refused', 'reason');
  readonly #limited = this.#counter('rate_limited', 'Requests past a rate limit', 'by');
  readonly #restarts = this.#counter('restarts', 'Times that Chrome, or the connection to it, was replaced', 'part');
  readonly #handoffs = this.#counter('handoffs', 'Handoffs that ended', 'outcome');
  readonly #downloaded = this.#counter('downloaded_bytes', 'Bytes of the downloads that arrived whole');
  readonly #latency = new Histogram({
    name: 'pillion_call_duration_seconds',
    help: 'How long tool calls took, with any wait in their lane',
    labelNames: ['tool'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    registers: [this.registry],
  });

  constructor(system: System) {
    collectDefaultMetrics({ register: this.registry });
    this.gauge('lanes', 'Open lanes', () => system.overview().lanes.length);
    this.gauge('tabs', 'Open tabs', () => system.overview().tabs);
    // A series that starts at its first event hides that event from `rate`.
    for (const part of Object.values(RESTARTS)) this.#restarts.inc({ part }, 0);
    for (const by of ['key', 'address']) this.#limited.inc({ by }, 0);
    system.on('seen', (seen) => this.#noteStep(seen));
    system.on('news', (news) => news.type === 'downloaded' && this.#downloaded.inc(news.bytes));
  }

  gauge(name: string, help: string, read: () => number): void {
    const collect = () => gauge.set(read());
    const gauge: Gauge = new Gauge({ name: `pillion_${name}`, help, collect, registers: [this.registry] });
  }

  noteCall(tool: string, outcome: string, ms: number): void {
    this.#calls.inc({ tool, outcome });
    this.#latency.observe({ tool }, ms / 1000);
    if (REFUSING_CODES.includes(outcome)) this.#refusals.inc({ reason: outcome });
  }

  noteRefusal(reason: Reason): void {
    if (reason.endsWith('_rate')) this.#limited.inc({ by: reason.replace('_rate', '') });
    // Every client asks for a stream as it connects.
    else if (reason !== 'method') this.#refusals.inc({ reason });
  }

  #noteStep(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.microstep') return;
    const { machine, context } = seen.snapshot as AnyMachineSnapshot;
    if (seen.event.type === 'browser.down' && machine.id === 'supervisor')
      log('browser.down', { cause: faultText(seen.event.cause) });
    for (const id of targetsOf(seen)) {
      if (id === 'handoff.rehidden') this.#handoffs.inc({ outcome: context.ending.outcome });
      if (RESTARTS[id]) this.#restarts.inc({ part: RESTARTS[id] });
    }
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `pillion_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
