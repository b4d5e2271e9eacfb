import {
  type Area,
  type Change,
  type Contents,
  cookieEntry,
  cookieOf,
  cookieParam,
  type Entry,
  partsOf,
} from '../../../../core/logins/site-data.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { LoginStore } from './login-store.ts';
import type { StoragePages } from './storage-pages.ts';

/** The sites' data in one of Chrome's browser contexts. With no id, that is the profile. */
export class BrowserStore implements LoginStore {
  readonly #browserTarget: BrowserTarget;
  readonly #pages: StoragePages;
  readonly #context?: string;

  constructor(browserTarget: BrowserTarget, pages: StoragePages, context?: string) {
    this.#browserTarget = browserTarget;
    this.#pages = pages;
    this.#context = context;
  }

  async read(area: Area): Promise<Contents> {
    if (area === 'cookies') return { entries: await this.#cookies() };
    const [kind, origin] = partsOf(area);
    return this.#pages.read(this.#context, origin, kind);
  }

  async write(area: Area, changes: Change[], now: ReadonlyMap<string, string>): Promise<Change[]> {
    if (area === 'cookies') return this.#writeCookies(changes, now);
    const [kind, origin] = partsOf(area);
    await this.#pages.write(this.#context, origin, kind, changes);
    return changes;
  }

  async #cookies(): Promise<Entry[]> {
    const cookies = await this.#browserTarget.cookies(this.#context);
    // A credentialless frame's cookie ends with its page, and a copy of it would be an ordinary cookie.
    return cookies.filter((cookie) => !cookie.partitionKeyOpaque).map((cookie) => cookieEntry(cookieParam(cookie)));
  }

  /** Chrome drops or adjusts some cookies without a word. If they counted as written, that would look like a change. */
  async #writeCookies(changes: Change[], now: ReadonlyMap<string, string>): Promise<Change[]> {
    const cookies = changes.map(([key, value]) =>
      value === null ? { ...cookieOf([key, now.get(key) ?? '{}']), expires: 1 } : cookieOf([key, value]),
    );
    await this.#browserTarget.setCookies(cookies, this.#context);
    const held = new Map(await this.#cookies());
    const valueIn = (key: string, text: string | null) => text && cookieOf([key, text]).value;
    return changes.flatMap(([key, wanted]): Change[] => {
      const text = held.get(key) ?? null;
      return valueIn(key, text) === valueIn(key, wanted) ? [[key, text]] : [];
    });
  }
}
