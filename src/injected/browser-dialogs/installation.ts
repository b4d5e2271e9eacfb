import type { PageMessages } from '../../core/browser/page-message.ts';

/** Runs in place of one of Chrome's functions. `original` makes the call that the page asked for. */
type Wrapper<Arguments, This> = (original: () => unknown, args: Arguments, self: This) => unknown;

/** The script's wrappers and listeners in one document, and its way to the worker. */
export class Installation {
  readonly #removal = new AbortController();
  readonly #listeners: [name: string, listener: (event: Event) => void][] = [];
  readonly #prefix: string;
  /** A console of its own is out of the page's reach, and DevTools shows nothing for the end of a group. */
  readonly #log = (console as Console & { context(): { groupEnd(label: string): void } }).context().groupEnd;
  #lastId = 0;

  constructor(key: string, connection: string) {
    this.#prefix = `${key} ${connection} ${crypto.getRandomValues(new Uint32Array(1))[0]}`;
    // An earlier installation may be here: from a lost connection, or from a blank document whose window was reused.
    dispatchEvent(new Event(key));
    this.listen(key, () => this.#removal.abort());
    // `document.open()` removes the window's listeners.
    const observer = new MutationObserver(() => this.#addListeners());
    observer.observe(document, { childList: true });
    this.removed.addEventListener('abort', () => observer.disconnect());
  }

  get removed(): AbortSignal {
    return this.#removal.signal;
  }

  /** Messages go by the console, because a CDP binding would need the Runtime domain, which a page can detect. */
  send<Kind extends keyof PageMessages>(kind: Kind, detail: PageMessages[Kind]): void {
    if (!this.removed.aborted) this.#log(`${this.#prefix}.${++this.#lastId} ${kind} ${detail}`);
  }

  /** Has a step's settling wait for this work, so that the step's own reply tells what came of it. */
  async pending<Value>(work: Promise<Value>): Promise<Value> {
    const id = String(this.#lastId);
    this.send('pending', id);
    try {
      return await work;
    } finally {
      this.send('answered', id);
    }
  }

  /** Listens on the window, ahead of the page. */
  listen(name: string, listener: (event: Event) => void): void {
    this.#listeners.push([name, listener]);
    this.#addListeners();
  }

  /** Wraps the function at a path such as `USB.prototype.requestDevice`, if this document has it. */
  wrap<Arguments extends unknown[] = unknown[], This = unknown>(path: string, wrapper: Wrapper<Arguments, This>): void {
    const names = path.split('.');
    const name = names.pop() ?? '';
    const owner = names.reduce<object | undefined>((object, key) => object && Reflect.get(object, key), window);
    const original: unknown = owner && Reflect.get(owner, name);
    if (!owner || typeof original !== 'function') return;
    const proxy = new Proxy(original, {
      apply: (_, self, args) => {
        const call = () => Reflect.apply(original, self, args);
        // The page may have kept the proxy, or wrapped it in turn.
        return this.removed.aborted ? call() : wrapper(call, args as Arguments, self);
      },
    });
    Reflect.set(owner, name, proxy);
    this.removed.addEventListener(
      'abort',
      () => Reflect.get(owner, name) === proxy && Reflect.set(owner, name, original),
    );
  }

  #addListeners(): void {
    for (const [name, listener] of this.#listeners)
      Reflect.apply(addListener, window, [name, listener, { capture: true, signal: this.removed }]);
  }
}

/** Kept from before the page ran, since a page that wraps it would learn the key. */
const addListener = EventTarget.prototype.addEventListener;
