import type { System } from '../actors/system.ts';

/** Serves the viewer and the statecharts on loopback. Nothing is loaded or opened until a link is needed. */
export class ViewerServer {
  readonly #system: System;
  #port?: Promise<number>;

  constructor(system: System) {
    this.#system = system;
  }

  /** Listens, if it does not yet, and gives the address of the page that a token opens. */
  async url(token: string): Promise<string> {
    this.#port ??= import('./listen.ts').then(({ listen }) => listen(this.#system));
    try {
      return `http://127.0.0.1:${await this.#port}/${token}/`;
    } catch (error) {
      // The port may be free by the next call.
      this.#port = undefined;
      throw error;
    }
  }
}
