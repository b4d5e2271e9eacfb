import type { Protocol } from 'devtools-protocol';
import { ignoreClosed } from '../../connection/errors.ts';

type Cookie = Protocol.Network.CookieParam;

/** A hosted key's cookies on the disk. Its context may close and open again at once, so loads and saves run in order. */
export class CookieStore {
  readonly #file: string;
  #last: Promise<unknown> = Promise.resolve();
  #written?: string;

  constructor(file: string) {
    this.#file = file;
  }

  /** `warn` is told of a file that had to be set aside. */
  load(warn: (notice: string) => void): Promise<Cookie[]> {
    return this.#inTurn(async () => (await import('./cookie-file.ts')).readCookies(this.#file, warn));
  }

  /** Writes the cookies if they have changed. If Chrome cannot give them, the file stays as it is. */
  save(current: () => Promise<Cookie[]>): Promise<void> {
    return this.#inTurn(async () => {
      const cookies = await current().catch(ignoreClosed);
      const text = JSON.stringify(cookies);
      if (!cookies || text === this.#written) return;
      await (await import('./cookie-file.ts')).writeCookies(this.#file, cookies);
      this.#written = text;
    });
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#last.then(work);
    this.#last = Promise.allSettled([done]);
    return done;
  }
}
