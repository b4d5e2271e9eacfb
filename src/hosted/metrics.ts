import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { AnyMachineSnapshot, InspectionEvent } from 'xstate';
import type { Machines } from '../actors/machines.ts';
import { faultText } from '../core/fault.ts';
import { targetsOf } from '../machines/targets-of.ts';
import { log } from './log.ts';
import type { Reason } from './refusal.ts';

const REFUSING_CODES = ['REFUSED', 'LOCKED', 'PATH_NOT_ALLOWED', 'LANE_LIMIT', 'TAB_LIMIT'];
/** The `part` label of a restart, by the tag of the state that makes it. */
const RESTARTS: Record<string, string> = { replacesChrome: 'chrome', replacesConnection: 'connection' };

/** The data of `/metrics`. No label's value comes from a caller or a page. */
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

  constructor(machines: Machines) {
    collectDefaultMetrics({ register: this.registry });
    this.gauge('lanes', 'Open lanes', () => machines.overview().lanes.length);
    this.gauge('tabs', 'Open tabs', () => machines.overview().tabs);
    // Prometheus's `rate` misses the first event of a series unless the series already exists.
    for (const part of Object.values(RESTARTS)) this.#restarts.inc({ part }, 0);
    for (const by of ['key', 'address']) this.#limited.inc({ by }, 0);
    machines.on('inspection', (seen) => this.#noteTransition(seen));
    machines.on('downloaded', (bytes) => this.#downloaded.inc(bytes));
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
    // A refused method is not counted, because every client tries GET for a stream as it connects.
    else if (reason !== 'method') this.#refusals.inc({ reason });
  }

  #noteTransition(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.microstep') return;
    const { machine, context } = seen.snapshot as AnyMachineSnapshot;
    if (seen.event.type === 'browser.down' && machine.id === 'supervisor')
      log('browser.down', { cause: faultText(seen.event.cause) });
    for (const tag of targetsOf(seen).flatMap(({ tags }) => tags)) {
      if (tag === 'ended') this.#handoffs.inc({ outcome: context.ending.outcome });
      if (RESTARTS[tag]) this.#restarts.inc({ part: RESTARTS[tag] });
    }
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `pillion_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
