import type { Protocol } from 'devtools-protocol';
import type { WebSocket } from 'ws';
import { useOf } from '../../core/guards/network-policy.ts';
import type { ChromePipe } from './chrome-pipe.ts';

type Caller = Pick<WebSocket, 'send'>;

/** The id comes first, so it can be read without parsing a body that may be large. */
const REQUEST_ID = /"requestId":"([^"]+)"/;
const HEAD_BYTES = 200;

/**
 * Runs the browser-wide `Fetch` domain on the pipe's own session. Chrome lets every paused request go when the session
 * that paused it ends, and this session ends only with Chrome, so a guard holds while no supervisor is there.
 */
export class PausedRequests {
  readonly #chrome: Pick<ChromePipe, 'send'>;
  /** The caller that last enabled or disabled the domain. */
  #judge?: Caller;
  /** The ids of the requests that this caller has been given, and has not answered. */
  readonly #undecided = new Set<string>();
  /** The events that came while there was no such caller, by request id. */
  readonly #unseen = new Map<string, Buffer>();
  #closing = false;

  constructor(chrome: Pick<ChromePipe, 'send'>) {
    this.#chrome = chrome;
  }

  receive(message: Buffer): void {
    if (this.#closing) return;
    const requestId = REQUEST_ID.exec(message.toString('latin1', 0, HEAD_BYTES))?.[1] ?? paramsOf(message).requestId;
    if (this.#judge) {
      this.#undecided.add(requestId);
      this.#judge.send(message, { binary: false });
    } else if (onlyReads(paramsOf(message))) void this.#chrome.send('Fetch.continueRequest', { requestId });
    else this.#unseen.set(requestId, message);
  }

  async command(caller: Caller, { id, method, params }: { id: unknown; method: string; params: unknown }) {
    const takesOver = caller !== this.#judge && (method === 'Fetch.enable' || method === 'Fetch.disable');
    if (takesOver) {
      this.leave(this.#judge);
      this.#judge = caller;
      if (method === 'Fetch.enable') for (const message of this.#unseen.values()) this.receive(message);
      this.#unseen.clear();
    }
    this.#undecided.delete(Object(params).requestId);
    caller.send(JSON.stringify({ id, ...(await this.#chrome.send(method, params)) }));
  }

  /** A request that the caller was holding fails. Its successor cannot know why it was held, and might let it go. */
  leave(caller: Caller | undefined): void {
    if (caller !== this.#judge) return;
    this.#judge = undefined;
    this.#abort(this.#undecided);
  }

  /** Chrome is about to close, and would let the paused requests go as it does. */
  close(): void {
    this.#closing = true;
    this.#abort(this.#undecided);
    this.#abort(this.#unseen);
  }

  #abort(requests: Set<string> | Map<string, Buffer>): void {
    for (const requestId of requests.keys())
      void this.#chrome.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    requests.clear();
  }
}

function paramsOf(message: Buffer): Protocol.Fetch.RequestPausedEvent {
  return JSON.parse(String(message)).params;
}

/** A page may go on reading while nobody judges. A new page waits, since it may be a form's or another origin's. */
function onlyReads({ request, resourceType }: Protocol.Fetch.RequestPausedEvent): boolean {
  return useOf(request.method) === 'read' && resourceType !== 'Document';
}
