import { clip } from '../../../../core/text.ts';

interface Bounds {
  entries: number;
  characters: number;
}

/** The latest entries that fit. They are numbered from 1, and a number is never used again. */
export class BoundedLog<Entry extends { id: number }> {
  /** How many made room for later ones. */
  dropped = 0;
  readonly #kept = new Map<number, { entry: Entry; weight: number }>();
  readonly #bounds: Bounds;
  #weight = 0;
  #lastId = 0;

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  add(make: (id: number) => Entry): Entry {
    const entry = make(++this.#lastId);
    this.#kept.set(entry.id, { entry, weight: 0 });
    this.change(entry.id, () => {});
    return entry;
  }

  /** Does nothing if the entry has gone. */
  change(id: number | undefined, edit: (entry: Entry) => void): void {
    const kept = this.#kept.get(id ?? 0);
    if (!kept) return;
    edit(kept.entry);
    this.#weight -= kept.weight;
    kept.weight = charactersIn(kept.entry);
    this.#weight += kept.weight;
    while (this.#kept.size > this.#bounds.entries || this.#weight > this.#bounds.characters) {
      this.#remove(this.#kept.keys().next().value ?? 0);
      this.dropped++;
    }
  }

  get(id: number | undefined): Entry | undefined {
    return this.#kept.get(id ?? 0)?.entry;
  }

  all(): Entry[] {
    return [...this.#kept.values()].map(({ entry }) => entry);
  }

  clear(entries: Entry[]): void {
    for (const { id } of entries) this.#remove(id);
    this.dropped = 0;
  }

  #remove(id: number): void {
    this.#weight -= this.#kept.get(id)?.weight ?? 0;
    this.#kept.delete(id);
  }
}

/** Cuts text that is to be kept. It is copied, since a slice would keep the whole alive. */
export function clipCopy(text: string, limit: number): string {
  return text.length <= limit ? text : Buffer.from(clip(text, limit)).toString();
}

function charactersIn(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  let sum = 0;
  for (const part of Object.values(value)) sum += charactersIn(part);
  return sum;
}

/** What a log's lines may take of a reply. */
export const LOG_ROOM = 16_000;

/** As many of the last lines as fit in `room`, after one that says how many earlier ones did not. */
export function latestLines(lines: string[], room: number, advice: string): string[] {
  let [start, left] = [lines.length, room];
  for (; start > 0; start--) {
    left -= (lines[start - 1]?.length ?? 0) + 1;
    if (left < 0) break;
  }
  return start === 0 ? lines : [`more ${start} earlier -- ${advice}`, ...lines.slice(start)];
}
