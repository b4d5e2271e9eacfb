import type { Line } from '../../../core/page/line.ts';

type Address = Pick<Line, 'documentId' | 'id'>;

/** The refs that a tab's reports have shown. They are numbered per lane, so no two tabs share one. */
export class Refs {
  readonly #nextRef: () => string;
  readonly #byAddress = new Map<number, string>();
  readonly #byRef = new Map<string, Address>();

  constructor(nextRef: () => string) {
    this.#nextRef = nextRef;
  }

  readonly refOf = ({ documentId, id }: Address): string => {
    const key = documentId * 2 ** 32 + id;
    let ref = this.#byAddress.get(key);
    if (!ref) {
      ref = this.#nextRef();
      this.#byAddress.set(key, ref);
      this.#byRef.set(ref, { documentId, id });
    }
    return ref;
  };

  /** Takes a ref as reports write it, or as agents used to other tools do: `@e12`, `[ref=e12]`. */
  addressOf(ref: string): Address | undefined {
    return this.#byRef.get(ref.toLowerCase().match(/^\W*(?:ref=)?(e\d+)\W*$/)?.[1] ?? '');
  }

  clear(): void {
    this.#byAddress.clear();
    this.#byRef.clear();
  }
}
