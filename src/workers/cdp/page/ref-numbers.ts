const BLOCK = 1000;

/** Numbers a lane's refs. They are reserved in blocks, so that after a crash no old ref is given to a new element. */
export class RefNumbers {
  #last: number;
  #reserved: number;
  readonly #reserve: (upTo: number) => void;

  constructor(reserved: number, reserve: (upTo: number) => void) {
    this.#last = reserved;
    this.#reserved = reserved;
    this.#reserve = reserve;
  }

  next(): number {
    if (++this.#last > this.#reserved) {
      this.#reserved += BLOCK;
      this.#reserve(this.#reserved);
    }
    return this.#last;
  }
}
