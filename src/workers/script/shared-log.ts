import { clip } from '../../core/text.ts';

const [LINE, USED, DROPPED] = [0, 1, 2];
const HEADER_BYTES = 12;
const TEXT_BYTES = 8000;
const ENTRY_CHARACTERS = 2000;

/** A script's console output and current line, in shared memory, which the host can read even if the thread hangs or dies. */
export class SharedLog {
  readonly memory: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #text: Buffer;

  constructor(memory = new SharedArrayBuffer(HEADER_BYTES + TEXT_BYTES)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 3);
    this.#text = Buffer.from(memory, HEADER_BYTES);
  }

  get line(): number {
    return Atomics.load(this.#header, LINE);
  }

  set line(line: number) {
    Atomics.store(this.#header, LINE, line);
  }

  log(text: string): void {
    const entry = `${JSON.stringify(clip(text, ENTRY_CHARACTERS))}\n`;
    const used = Atomics.load(this.#header, USED);
    const fits = used + Buffer.byteLength(entry) <= TEXT_BYTES && Atomics.load(this.#header, DROPPED) === 0;
    if (!fits) Atomics.add(this.#header, DROPPED, 1);
    // If the host emptied the log meanwhile, the entry is written again at the start.
    else if (Atomics.compareExchange(this.#header, USED, used, used + this.#text.write(entry, used)) !== used)
      this.log(text);
  }

  take(): string[] {
    const used = Atomics.load(this.#header, USED);
    const entries = this.#text.toString('utf8', 0, used).split('\n').slice(0, -1);
    if (Atomics.compareExchange(this.#header, USED, used, 0) !== used) return this.take();
    const dropped = Atomics.exchange(this.#header, DROPPED, 0);
    const logs = entries.map((entry) => String(JSON.parse(entry)));
    return dropped ? [...logs, `… ${dropped} more cut -- to see them all, return them or write them to a file`] : logs;
  }
}
