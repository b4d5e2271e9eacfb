import type { WebDependencies } from './listen.ts';

/** Serves the viewer and the statecharts on loopback. Nothing is loaded or opened until a link is needed. */
export class ViewerServer {
  readonly #dependencies: WebDependencies;
  #port?: Promise<number>;

  constructor(dependencies: WebDependencies) {
    this.#dependencies = dependencies;
  }

  /** Listens, if it does not yet, and gives the address of the page that a token opens. */
  async url(token: string): Promise<string> {
    this.#port ??= import('./listen.ts').then(({ listen }) => listen(this.#dependencies));
    try {
      return `http://127.0.0.1:${await this.#port}/${token}/`;
    } catch (error) {
      // The port may be free by the next call.
      this.#port = undefined;
      throw error;
    }
  }
}
