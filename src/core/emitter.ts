/** Ends a subscription, or releases some other resource. */
export type Dispose = () => void;

/** A typed source of events. Subscribing returns the function that unsubscribes, which a `DisposableStack` can keep. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> {
  #listeners: { [Name in keyof Events]?: ((...args: Events[Name]) => unknown)[] } = {};

  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): Dispose {
    // Each subscription gets a function of its own, so that the same listener can be added and removed twice.
    const own = (...args: Events[Name]) => listener(...args);
    this.#listeners[name] = [...(this.#listeners[name] ?? []), own];
    return () => {
      this.#listeners[name] = this.#listeners[name]?.filter((other) => other !== own);
    };
  }

  once<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): Dispose {
    const dispose = this.on(name, (...args) => {
      dispose();
      listener(...args);
    });
    return dispose;
  }

  emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): void {
    for (const listener of this.#listeners[name] ?? []) listener(...args);
  }

  hasListeners(name: keyof Events): boolean {
    return !!this.#listeners[name]?.length;
  }

  removeAllListeners(): void {
    this.#listeners = {};
  }
}

/** Gathers one owner's subscriptions and releases them together, the last first. Node 20 lacks the standard class. */
export class DisposableStack {
  disposed = false;
  readonly #stack: Dispose[] = [];

  /** What is added after `dispose()` is released at once. */
  defer(...disposers: Dispose[]): void {
    this.#stack.push(...disposers);
    if (this.disposed) this.dispose();
  }

  readonly dispose = (): void => {
    this.disposed = true;
    for (const dispose of this.#stack.splice(0).reverse()) dispose();
  };
}
