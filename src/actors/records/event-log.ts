import fs from 'node:fs';
import path from 'node:path';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import type { InspectionEvent } from 'xstate';
import type { Fault } from '../../core/fault.ts';
import { jsonLine } from '../../core/json-line.ts';
import { withTimeout } from '../../core/time.ts';
import { targetsOf } from '../../machines/targets-of.ts';
import type { Paths } from '../paths.ts';

const BATCH_MS = 100;
const MAX_OUTPUT_BYTES = 1_000_000;
/** The log shortens lane ids, because anyone who knows a whole id can use the lane. */
const LANE_ID = /\b([0-9a-f]{4})[0-9a-f]{12}\b/g;

/** The log of the machines' transitions, as JSON lines. It gets types and codes, and never an event's payload. */
export class EventLog {
  readonly #file: string;
  #stream?: RotatingFileStream;
  #batch: { at: number }[] = [];

  constructor(paths: Paths) {
    this.#file = paths.log('events');
  }

  note(entry: object): void {
    if (this.#batch.push({ at: Date.now(), ...entry }) === 1) setTimeout(() => this.#flush(), BATCH_MS).unref();
  }

  /** Only a fault's first clause is logged, since the rest may quote a program's output, which may quote a page. */
  noteFault(event: string, { code, what }: Fault): void {
    this.note({ event, code, what: what.split(/[;"]/)[0] });
  }

  noteTransition(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.microstep') return;
    if (seen.event.type === 'browser.down') this.noteFault('browser.down', seen.event.cause);
    const to = targetsOf(seen).map(({ id }) => id);
    const lane = (seen.snapshot as { context?: { lane?: string } }).context?.lane;
    if (to.length > 0) this.note({ event: seen.event.type, lane, to });
  }

  async close(): Promise<void> {
    this.#flush();
    await withTimeout(1000, new Promise((written) => this.#stream?.end(written)));
  }

  /** Empties the log of any program, such as Chrome, that has grown large. */
  trimOutputs(): void {
    const folder = path.dirname(this.#file);
    for (const name of fs.readdirSync(folder).filter((name) => !name.startsWith('events'))) {
      const file = path.join(folder, name);
      if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_OUTPUT_BYTES) fs.truncateSync(file);
    }
  }

  #flush(): void {
    const lines = this.#batch.splice(0).map((entry) => jsonLine({ ...entry, at: new Date(entry.at) }));
    const options = { path: path.dirname(this.#file), size: '2M', rotate: 2, mode: 0o600 } as const;
    // A stream ends at its first error, such as a full disk, so the next flush opens another.
    this.#stream ??= createStream(path.basename(this.#file), options).on('error', () => {
      this.#stream = undefined;
    });
    this.#stream.write(lines.join('').replace(LANE_ID, '$1'));
  }
}
