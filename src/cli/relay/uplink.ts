import type { Socket } from 'node:net';
import { type Fault, fault, faultOf, faultText } from '../../core/fault.ts';
import { type Request, reachOrStart } from '../reach.ts';
import { failedCall, type Id, type Message, readMessage } from './json-rpc.ts';

const HANDSHAKE_ID = 'pillion-handshake';

const restarted = fault(
  'SUPERVISOR_RESTARTED',
  'Pillion stopped during this call, which may or may not have taken effect',
  'call again, which starts it afresh; logins are kept, but you will need a new lane',
);

/** The relay's line to whichever supervisor is running. When one goes away, the next call starts another. */
export class Uplink {
  readonly #request: Extract<Request, { verb: 'serve' }>;
  readonly #toClient: (line: string) => void;
  readonly #inFlight = new Set<Id>();
  #socket?: Promise<Socket>;
  #handshake?: Message;

  constructor(request: Extract<Request, { verb: 'serve' }>, toClient: (line: string) => void) {
    this.#request = request;
    this.#toClient = toClient;
  }

  /** Keeps the client's `initialize`, to repeat it to each supervisor, and gets the first one going. */
  begin(handshake: Message): void {
    this.#handshake = { ...handshake, id: HANDSHAKE_ID };
    this.#connect().catch((error) => console.error(faultText(faultOf(error))));
  }

  call(id: Id, line: string): void {
    this.#inFlight.add(id);
    this.#connect().then(
      (socket) => this.#inFlight.has(id) && socket.write(`${line}\n`),
      (error) => this.#fail(id, faultOf(error)),
    );
  }

  /** A notification, or an answer to the supervisor's own question: of no use to any later supervisor. */
  pass({ method, params }: Message, line: string): void {
    if (method === 'notifications/cancelled' && params?.requestId !== undefined)
      this.#inFlight.delete(params.requestId);
    this.#socket?.then(
      (socket) => socket.write(`${line}\n`),
      () => {},
    );
  }

  #connect(): Promise<Socket> {
    this.#socket ??= this.#open().catch((error) => {
      this.#socket = undefined;
      throw error;
    });
    return this.#socket;
  }

  async #open(): Promise<Socket> {
    const { socket, lines } = await reachOrStart(this.#request);
    socket.once('close', () => {
      this.#socket = undefined;
      for (const id of this.#inFlight) this.#fail(id, restarted);
    });
    await new Promise((shaken) => {
      socket.once('close', shaken);
      lines.on('line', (line) => {
        const message = readMessage(line);
        if (message?.id === HANDSHAKE_ID) return shaken(undefined);
        if (message?.id !== undefined && !message.method) this.#inFlight.delete(message.id);
        // A supervisor that was killed may have left half a line.
        if (message) this.#toClient(line);
      });
      if (this.#handshake) socket.write(`${JSON.stringify(this.#handshake)}\n`);
      else shaken(undefined);
    });
    return socket;
  }

  #fail(id: Id, cause: Fault): void {
    if (this.#inFlight.delete(id)) this.#toClient(failedCall(id, cause));
  }
}
