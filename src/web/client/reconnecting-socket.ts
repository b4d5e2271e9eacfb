import type { ViewerMessage } from '../../core/viewer/message.ts';
import type { ViewerUpdate } from '../../core/viewer/updates.ts';

const RETRY_MS = [200, 500, 1000, 2000, 3000];
const ANSWER_MS = 10_000;

interface Listeners {
  news(news: ViewerUpdate): void;
  frame?(jpeg: Blob): void;
  /** The line is down, and will be tried again. */
  dropped(): void;
  /** The link ended while the line was down. */
  refused(): void;
}

export function socketAt(path: string): WebSocket {
  return new WebSocket(new URL(path, location.href).href.replace(/^http/, 'ws'));
}

/** The page's socket to Pillion. It comes back by itself until the link is over. */
export class ReconnectingSocket {
  readonly #listeners: Listeners;
  readonly #query: string;
  #socket: WebSocket;
  #failures = 0;
  #doubt?: ReturnType<typeof setTimeout>;

  constructor(listeners: Listeners, query = '') {
    this.#query = query;
    this.#listeners = listeners;
    this.#socket = this.#connect();
  }

  send(message: ViewerMessage): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** A socket whose network has gone can look open for minutes. This gives it up unless Pillion answers. */
  check(): void {
    const socket = this.#socket;
    if (socket.readyState !== WebSocket.OPEN || !socket.onclose) return;
    this.send({ type: 'ping' });
    this.#doubt ??= setTimeout(() => {
      Object.assign(socket, { onclose: null, onmessage: null }).close();
      void this.#recover();
    }, ANSWER_MS);
  }

  #trust(): void {
    clearTimeout(this.#doubt);
    this.#doubt = undefined;
  }

  #connect(): WebSocket {
    const socket = socketAt(`socket${this.#query}`);
    socket.onclose = () => this.#recover();
    socket.onmessage = ({ data }: MessageEvent<string | Blob>) => {
      this.#failures = 0;
      this.#trust();
      if (typeof data !== 'string') return this.#listeners.frame?.(data);
      const news: ViewerUpdate = JSON.parse(data);
      if (news.type === 'scene' && news.over) socket.onclose = null;
      this.#listeners.news(news);
    };
    return socket;
  }

  async #recover(): Promise<void> {
    this.#trust();
    this.#listeners.dropped();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1)));
    // A socket is never told why it was refused, but a request is.
    const answer = await fetch(location.href, { method: 'HEAD', signal: AbortSignal.timeout(ANSWER_MS) }).catch(
      () => undefined,
    );
    if (answer?.status === 404) this.#listeners.refused();
    else this.#socket = this.#connect();
  }
}
