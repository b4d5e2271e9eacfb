const MIN_LENGTH = 6;
const MAX_LENGTH = 200;
const MAX_VALUES = 200_000;
/** So much of what was last typed toward an origin is kept, to know a value that is typed in pieces. */
const TYPED_TAIL = MAX_LENGTH;
const DECODING_ROUNDS = 3;

const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}@._+-]*[\p{L}\p{N}])?/gu;
const GROUPED = /\b[A-Z]{0,2}\d{2,6}(?: [A-Z\d]{2,6}\b){1,8}/g;
/** The origin of an address says nothing of the person, and a ref is Pillion's own word. */
const NOT_READ = /\b(?:https?|wss?):\/\/[\w.:[\]-]+|\be\d+\b/g;

/** A value that is about to go to an origin where it was not read. */
export interface Carried {
  value: string;
  /** Where it was read, unless that is no longer known. */
  from?: string;
}

/** The values that a lane's replies have shown, with the origins where each was read. It is kept only in memory. */
export class CarriedValues {
  /** By the first characters of the value's bare form, so that a text is searched in one pass. */
  readonly #byStart = new Map<string, Map<string, { value: string; origins: Set<string> }>>();
  readonly #typed = new Map<string, string>();
  readonly #files = new Map<string, string>();
  readonly #origins = new Set<string>();
  #size = 0;
  /** Some of what the lane has read is not known, so any value may have come from elsewhere. */
  #incomplete: boolean;

  constructor(adopted = false) {
    this.#incomplete = adopted;
  }

  /** `originOf` may name another origin for a value, such as that of a frame. */
  note(text: string, originOf: (value: string) => string): void {
    for (const value of valuesIn(text.replace(NOT_READ, ' '))) {
      const bare = bareOf(value);
      const start = bare.slice(0, MIN_LENGTH - 1);
      const known = this.#byStart.get(start)?.get(bare);
      const origin = originOf(value);
      this.#origins.add(origin);
      if (known) known.origins.add(origin);
      else if (this.#size === MAX_VALUES) this.#incomplete = true;
      else {
        const entry = { value, origins: new Set([origin]) };
        this.#byStart.set(start, (this.#byStart.get(start) ?? new Map()).set(bare, entry));
        this.#size++;
      }
    }
  }

  /** Notes a file that was downloaded from an origin, or saved from one of its pages. */
  noteFile(file: string, origin: string): void {
    this.#files.set(file, origin);
  }

  originOfFile(file: string): string | undefined {
    return this.#files.get(file);
  }

  /** Whether the lane may have read a value anywhere but at this origin. */
  hasReadBeyond(origin: string): boolean {
    return this.#incomplete || [...this.#origins].some((each) => each !== origin);
  }

  /** The values in a text, plain or encoded, that were read elsewhere and never at `to`. */
  find(text: string, to: string): Carried[] {
    const found = new Map<string, Carried>();
    for (const bare of decodingsOf(text).map(bareOf))
      for (let at = 0; at + MIN_LENGTH - 1 <= bare.length; at++)
        for (const [each, { value, origins }] of this.#byStart.get(bare.slice(at, at + MIN_LENGTH - 1)) ?? [])
          if (bare.startsWith(each, at) && !origins.has(to) && !isHostName(value, to))
            found.set(each, { value, from: [...origins].find(Boolean) });
    if (this.#incomplete)
      for (const value of valuesIn(text.replace(NOT_READ, ' ')))
        if (!this.#knows(value)) found.set(bareOf(value), { value });
    // A part of a value that is found whole adds nothing.
    const all = [...found.keys()];
    return [...found].flatMap(([bare, each]) =>
      all.some((other) => other !== bare && other.includes(bare)) ? [] : each,
    );
  }

  /** Like `find`, for text that continues what was last typed toward that origin. */
  findTyped(text: string, to: string): Carried[] {
    const before = this.#typed.get(to) ?? '';
    const old = new Set(this.find(before, to).map(({ value }) => value));
    const joined = before
      ? this.find(before + text, to).filter(({ value }) => !old.has(value) && this.#knows(value))
      : [];
    return [...new Map([...this.find(text, to), ...joined].map((each) => [each.value, each])).values()];
  }

  noteTyped(text: string, to: string): void {
    this.#typed.set(to, ((this.#typed.get(to) ?? '') + text).slice(-TYPED_TAIL));
  }

  #knows(value: string): boolean {
    const bare = bareOf(value);
    return !!this.#byStart.get(bare.slice(0, MIN_LENGTH - 1))?.has(bare);
  }
}

/** To go to a site that a page has named tells the site nothing. Its name with a value in front of it does. */
function isHostName(value: string, to: string): boolean {
  const { hostname = '' } = URL.parse(to) ?? {};
  return hostname.replace(/^www\./, '') === value.toLowerCase().replace(/^www\./, '');
}

/** The words of six or more characters with a digit or an `@`, also their parts, and digits that are set in groups. */
function valuesIn(text: string): Set<string> {
  // A report writes a line break inside a text as `\n`.
  const plain = text.replace(/\\[nrt]/g, '\n');
  const words = plain.match(WORD) ?? [];
  const all = [...words, ...words.flatMap((word) => word.split(/[._+-]/)), ...(plain.match(GROUPED) ?? [])];
  const counts = (value: string) =>
    value.length >= MIN_LENGTH && bareOf(value).length >= MIN_LENGTH - 1 && /[\d@]/.test(value);
  return new Set(all.filter(counts).map((value) => value.slice(0, MAX_LENGTH)));
}

/** Capitals, spaces and punctuation are easily changed, so values are compared without them. */
function bareOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}@]/gu, '');
}

/** A text, and all that it could be the percent-, hex- or base64-encoding of, also one inside another. */
function decodingsOf(text: string): string[] {
  const all = new Set([text]);
  let latest = [text];
  for (let round = 0; round < DECODING_ROUNDS; round++) {
    latest = latest.flatMap(decodeOnce).filter((each) => each && !all.has(each));
    for (const each of latest) all.add(each);
  }
  return [...all];
}

/** An encoded value may begin anywhere in a longer run, so each run is decoded from every possible start. */
function decodeOnce(text: string): string[] {
  const decode = (runs: string[] | null, encoding: 'hex' | 'base64', starts: number[]) =>
    starts.map((start) => runs?.map((run) => Buffer.from(run.slice(start), encoding).toString()).join('\n') ?? '');
  return [
    text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString()),
    ...decode(text.match(/[\da-f]{12,}/gi), 'hex', [0, 1]),
    ...decode(text.match(/[\w+/-]{8,}/g), 'base64', [0, 1, 2, 3]),
  ];
}
