import type { Socket } from 'node:net';
import { type Fault, fault, faultOf, faultText } from '../../core/fault.ts';
import { TAKEN } from '../../core/relay/taken.ts';
import { type Request, reachOrStart } from '../reach.ts';
import { failedCall, type Id, type Message, readMessage } from './json-rpc.ts';

const HANDSHAKE_ID = 'pillion-handshake';
const MAX_SENDS = 3;

interface Call {
  line: string;
  sends: number;
  /** `sent` is written, with no word yet from the supervisor. */
  stage: 'waiting' | 'sent' | 'taken';
}

const restarted = fault(
  'SUPERVISOR_RESTARTED',
  'Pillion stopped during this call, which may or may not have taken effect',
  'look at the page before you repeat it; unless Pillion was told to stop, your lane and its tabs are still there',
);

/** The relay's line to whichever supervisor is running. When one goes away, the next call starts another. */
export class Uplink {
  readonly #request: Extract<Request, { verb: 'serve' }>;
  readonly #toClient: (line: string) => void;
  readonly #inFlight = new Map<Id, Call>();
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

  call(id: Id, line: string, sends = 1): void {
    const call: Call = { line, sends, stage: 'waiting' };
    this.#inFlight.set(id, call);
    const send = (socket: Socket) => {
      if (this.#inFlight.get(id) !== call) return;
      socket.write(`${line}\n`, (failure) => {
        if (!failure && call.stage === 'waiting') call.stage = 'sent';
      });
    };
    this.#connect().then(send, (error) => this.#fail(id, faultOf(error)));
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
    socket.once('close', () => this.#hungUp(socket));
    await new Promise((shaken) => {
      socket.once('close', shaken);
      lines.onLine = (line) => {
        const message = readMessage(line);
        if (message?.id === HANDSHAKE_ID) return shaken(undefined);
        if (message?.method === TAKEN) return this.#taken(message);
        if (message?.id !== undefined && !message.method) this.#inFlight.delete(message.id);
        // A supervisor that was killed may have left half a line.
        if (message) this.#toClient(line);
      };
      if (this.#handshake) socket.write(`${JSON.stringify(this.#handshake)}\n`);
      else shaken(undefined);
    });
    return socket;
  }

  #taken({ params }: Message): void {
    const call = this.#inFlight.get(params?.requestId ?? '');
    if (call) call.stage = 'taken';
  }

  /** Calls that the supervisor surely never began go to the next. No other is ever sent twice. */
  #hungUp({ errored }: Socket): void {
    // A failed write closes the socket with the supervisor's last words unread.
    const heardAll = (errored as NodeJS.ErrnoException | null)?.syscall !== 'write';
    this.#socket = undefined;
    for (const [id, { line, sends, stage }] of [...this.#inFlight]) {
      const unbegun = stage === 'waiting' || (stage === 'sent' && heardAll);
      if (unbegun && sends < MAX_SENDS) this.call(id, line, sends + 1);
      else this.#fail(id, restarted);
    }
  }

  #fail(id: Id, cause: Fault): void {
    if (this.#inFlight.delete(id)) this.#toClient(failedCall(id, cause));
  }
}
