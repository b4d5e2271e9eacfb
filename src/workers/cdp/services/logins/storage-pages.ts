import { readFileSync } from 'node:fs';
import type { Change, Contents, StorageKind } from '../../../../core/logins/site-data.ts';
import { withTimeout } from '../../../../core/time.ts';
import { CdpError } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';

interface OpenPage {
  session: Promise<Session>;
  users: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** A page costs a process to start, and a site's writes come in bursts, so it stays open this long after its use. */
const LINGER_MS = 3000;
/** A page with hundreds of frames, each of its own origin, must not start as many processes. */
const MAX_PAGES = 6;
/**
 * Chrome connects ahead to the address of a navigation, even one that is answered for it. From the profile, that would
 * pass by a lane's proxy. It does not do so after a redirect, so each page starts at a port that Chrome never dials.
 */
const FIRST_ADDRESS = 'http://127.0.0.1:1/';
const ANSWER_MS = 20_000;

let bundle: string | undefined;

/**
 * Reads and writes an origin's localStorage and IndexedDB, in any browser context. Only a document can reach those, so
 * a hidden page loads an empty one. It is no tab, and nothing reaches the network.
 */
export class StoragePages {
  readonly #browserTarget: BrowserTarget;
  readonly #pages = new Map<string, OpenPage>();
  /** The calls that wait for room for their page. */
  readonly #waiting: (() => void)[] = [];

  constructor(browserTarget: BrowserTarget) {
    this.#browserTarget = browserTarget;
  }

  async read(context: string | undefined, origin: string, kind: StorageKind): Promise<Contents> {
    return JSON.parse(await this.#call(context, origin, 'read', [kind]));
  }

  async write(context: string | undefined, origin: string, kind: StorageKind, changes: Change[]): Promise<void> {
    await this.#call(context, origin, 'write', [kind, changes]);
  }

  /** Closes the page at once, for a caller that goes through many origins. */
  release(context: string | undefined, origin: string): void {
    const key = `${context} ${origin}`;
    const page = this.#pages.get(key);
    if (page?.users === 0) this.#close(key, page);
  }

  async #call(context: string | undefined, origin: string, name: string, args: unknown[]): Promise<string> {
    const key = `${context} ${origin}`;
    while (!this.#pages.has(key) && this.#pages.size >= MAX_PAGES) {
      const idle = [...this.#pages].find(([, { users }]) => users === 0);
      if (idle) this.#close(...idle);
      else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    const page = this.#pages.get(key) ?? { session: this.#open(context, origin), users: 0 };
    this.#pages.set(key, page);
    page.users++;
    clearTimeout(page.timer);
    // The answer crosses as JSON text, in which half of a surrogate pair survives.
    const expression = `siteStorage.${name}(...${JSON.stringify([origin, ...args])}).then(JSON.stringify)`;
    try {
      return await evaluate(await page.session, expression);
    } catch (error) {
      // Closing the page also withdraws a request that is blocked, behind which the site's own would wait.
      this.#close(key, page);
      throw error;
    } finally {
      if (--page.users === 0) page.timer = setTimeout(() => this.#close(key, page), LINGER_MS);
      for (const resume of this.#waiting.splice(0)) resume();
    }
  }

  async #open(context: string | undefined, origin: string): Promise<Session> {
    const session = await this.#browserTarget.openHiddenPage(context);
    session.on('Fetch.requestPaused', ({ requestId, request }) => {
      const isFirst = request.url === FIRST_ADDRESS;
      const header = isFirst ? { name: 'location', value: origin } : { name: 'content-type', value: 'text/html' };
      const response = { responseCode: isFirst ? 302 : 200, responseHeaders: [header], body: '' };
      session.post('Fetch.fulfillRequest', { requestId, ...response });
    });
    try {
      session.post('Network.enable');
      session.post('Network.setBypassServiceWorker', { bypass: true });
      await session.send('Fetch.enable', {});
      const { errorText } = await session.send('Page.navigate', { url: FIRST_ADDRESS });
      if (errorText) throw new CdpError(errorText);
      bundle ??= readFileSync(new URL('./site-storage.js', import.meta.url), 'utf8');
      await evaluate(session, `void (globalThis.siteStorage = ${bundle})`);
      return session;
    } catch (error) {
      this.#browserTarget.closeHiddenPage(session);
      throw error;
    }
  }

  #close(key: string, page: OpenPage): void {
    if (this.#pages.get(key) !== page) return;
    this.#pages.delete(key);
    // If the page never opened, the call that needed it has been told.
    void Promise.allSettled([page.session.then((session) => this.#browserTarget.closeHiddenPage(session))]);
  }
}

async function evaluate(session: Session, expression: string): Promise<string> {
  const answer = await withTimeout(ANSWER_MS, session.send('Runtime.evaluate', { expression, awaitPromise: true }));
  if (!answer) throw new Error(`Chrome did not answer in ${ANSWER_MS / 1000} s`);
  const { result, exceptionDetails: thrown } = answer;
  if (thrown) throw new Error(thrown.exception?.description?.split('\n')[0] ?? thrown.text);
  return result.value;
}
