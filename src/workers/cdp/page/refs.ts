import { refIn } from '../../../core/description/parse.ts';
import type { Line } from '../../../core/page/line.ts';

/** The refs that a tab's reports have shown. They are numbered per lane, so no two tabs share one. */
export class Refs {
  readonly #nextRef: () => string;
  readonly #byAddress = new Map<number, string>();
  #byRef = new Map<string, Line>();
  /** The refs of the document before this one, kept so that an error can say what they were. */
  #former = new Map<string, Line>();

  constructor(nextRef: () => string) {
    this.#nextRef = nextRef;
  }

  readonly refOf = (line: Line): string => {
    const key = line.documentId * 2 ** 32 + line.id;
    const ref = this.#byAddress.get(key) ?? this.#nextRef();
    this.#byAddress.set(key, ref);
    this.#byRef.set(ref, line);
    return ref;
  };

  addressOf(given: string): Pick<Line, 'documentId' | 'id'> | undefined {
    return this.#byRef.get(refIn(given.toLowerCase()) ?? '');
  }

  /** The line with which a ref was last shown. */
  lineOf(given: string): { ref: string; line: Line } | undefined {
    const ref = refIn(given.toLowerCase()) ?? '';
    const line = this.#byRef.get(ref) ?? this.#former.get(ref);
    return line && { ref, line };
  }

  clear(): void {
    if (this.#byRef.size > 0) this.#former = this.#byRef;
    this.#byAddress.clear();
    this.#byRef = new Map();
  }
}
