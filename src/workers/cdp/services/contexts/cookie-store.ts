import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../../core/with-timeout.ts';

type Cookie = Protocol.Network.CookieParam;

/** One key's cookies on the disk. Its jar comes and goes with its lanes, so a load waits for the saves before it. */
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

  /** Writes only a change. A Chrome that has gone gives nothing, and the file stays as it is. */
  save(current: () => Promise<Cookie[]>): Promise<void> {
    return this.#inTurn(async () => {
      const cookies = await current().catch(alreadyGone);
      const text = JSON.stringify(cookies);
      if (!cookies || text === this.#written) return;
      await (await import('./cookie-file.ts')).writeCookies(this.#file, cookies);
      this.#written = text;
    });
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#last.then(work);
    this.#last = done.catch(alreadyGone);
    return done;
  }
}
