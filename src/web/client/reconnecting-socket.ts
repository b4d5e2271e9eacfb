import type { ViewerMessage } from '../../core/viewer/message.ts';
import type { ViewerUpdate } from '../../core/viewer/screen.ts';

const RETRY_MS = [200, 500, 1000, 2000, 3000];
const ANSWER_MS = 10_000;

interface Listeners {
  onUpdate(update: ViewerUpdate): void;
  onFrame?(jpeg: Blob): void;
  /** The connection was lost, and will be tried again. */
  onDropped(): void;
  /** The link ended while the connection was lost. */
  onRefused(): void;
}

export function socketAt(path: string): WebSocket {
  return new WebSocket(new URL(path, location.href).href.replace(/^http/, 'ws'));
}

/** The page's WebSocket to Pillion. It reconnects until the link has ended. */
export class ReconnectingSocket {
  readonly #listeners: Listeners;
  readonly #query: string;
  #socket: WebSocket;
  #failures = 0;
  #pingTimeout?: ReturnType<typeof setTimeout>;

  constructor(listeners: Listeners, query = '') {
    this.#query = query;
    this.#listeners = listeners;
    this.#socket = this.#connect();
  }

  send(message: ViewerMessage): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Reconnects unless Pillion answers a ping, because a socket whose network has gone can look open for minutes. */
  check(): void {
    const socket = this.#socket;
    if (socket.readyState !== WebSocket.OPEN || !socket.onclose) return;
    this.send({ type: 'ping' });
    this.#pingTimeout ??= setTimeout(() => {
      Object.assign(socket, { onclose: null, onmessage: null }).close();
      void this.#recover();
    }, ANSWER_MS);
  }

  #clearPingTimeout(): void {
    clearTimeout(this.#pingTimeout);
    this.#pingTimeout = undefined;
  }

  #connect(): WebSocket {
    const socket = socketAt(`socket${this.#query}`);
    socket.onclose = () => this.#recover();
    socket.onmessage = ({ data }: MessageEvent<string | Blob>) => {
      this.#failures = 0;
      this.#clearPingTimeout();
      if (typeof data !== 'string') return this.#listeners.onFrame?.(data);
      const update: ViewerUpdate = JSON.parse(data);
      if (update.type === 'state' && update.over) socket.onclose = null;
      this.#listeners.onUpdate(update);
    };
    return socket;
  }

  async #recover(): Promise<void> {
    this.#clearPingTimeout();
    this.#listeners.onDropped();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1)));
    // A WebSocket does not reveal why it was refused, so an HTTP request finds out whether the link has ended.
    const answer = await fetch(location.href, { method: 'HEAD', signal: AbortSignal.timeout(ANSWER_MS) }).catch(
      () => undefined,
    );
    if (answer?.status === 404) this.#listeners.onRefused();
    else this.#socket = this.#connect();
  }
}
