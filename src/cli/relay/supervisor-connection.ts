import type { Socket } from 'node:net';
import { type Fault, fault, faultOf, faultText } from '../../core/fault.ts';
import { TAKEN } from '../../core/relay/catalogue.ts';
import { greetOrStart, type SupervisorRequest } from '../reach.ts';
import { failedCall, type RpcId, type RpcMessage, readMessage } from './json-rpc.ts';

const HANDSHAKE_ID = 'pillion-handshake';
const MAX_SENDS = 3;

interface Call {
  line: string;
  sends: number;
  /** A call is `sent` once it is written to the socket, and `taken` once the supervisor reports that it has started. */
  stage: 'waiting' | 'sent' | 'taken';
}

const restarted = fault(
  'SUPERVISOR_RESTARTED',
  'Pillion stopped during this call, which may or may not have taken effect',
  'look at the page before you repeat it; unless Pillion was told to stop, your lane and its tabs are still there',
);

/** The relay's connection to the supervisor. If that supervisor ends, the next call starts another. */
export class SupervisorConnection {
  readonly #request: Extract<SupervisorRequest, { verb: 'serve' }>;
  readonly #toClient: (line: string) => void;
  readonly #inFlight = new Map<RpcId, Call>();
  #socket?: Promise<Socket>;
  #handshake?: RpcMessage;

  constructor(request: Extract<SupervisorRequest, { verb: 'serve' }>, toClient: (line: string) => void) {
    this.#request = request;
    this.#toClient = toClient;
  }

  /** Saves the client's `initialize`, which is repeated to each new supervisor, and connects to the first. */
  initialize(handshake: RpcMessage): void {
    this.#handshake = { ...handshake, id: HANDSHAKE_ID };
    this.#connect().catch((error) => console.error(faultText(faultOf(error))));
  }

  call(id: RpcId, line: string, sends = 1): void {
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

  /** Forwards a notification or a response. It is dropped if there is no connection, as no later supervisor needs it. */
  forward({ method, params }: RpcMessage, line: string): void {
    if (method === 'notifications/cancelled' && params?.requestId !== undefined)
      this.#inFlight.delete(params.requestId);
    // A failure to connect is reported by the call that began the attempt.
    const drop = () => undefined;
    this.#socket?.then((socket) => socket.write(`${line}\n`), drop);
  }

  #connect(): Promise<Socket> {
    this.#socket ??= this.#open().catch((error) => {
      this.#socket = undefined;
      throw error;
    });
    return this.#socket;
  }

  async #open(): Promise<Socket> {
    const { socket, lines } = await greetOrStart(this.#request);
    socket.once('close', () => this.#onClose(socket));
    await new Promise((resolve) => {
      socket.once('close', resolve);
      lines.onLine = (line) => {
        const message = readMessage(line);
        if (message?.id === HANDSHAKE_ID) return resolve(undefined);
        if (message?.method === TAKEN) return this.#taken(message);
        if (message?.id !== undefined && !message.method) this.#inFlight.delete(message.id);
        // A supervisor that was killed may have left half a line.
        if (message) this.#toClient(line);
      };
      if (this.#handshake) socket.write(`${JSON.stringify(this.#handshake)}\n`);
      else resolve(undefined);
    });
    return socket;
  }

  #taken({ params }: RpcMessage): void {
    const call = this.#inFlight.get(params?.requestId ?? '');
    if (call) call.stage = 'taken';
  }

  /** Sends the next supervisor the calls that this one certainly never started. No other call is sent twice. */
  #onClose({ errored }: Socket): void {
    // A failed write closes the socket before all input is read, so a report that a call was started may be lost.
    const readAll = (errored as NodeJS.ErrnoException | null)?.syscall !== 'write';
    this.#socket = undefined;
    for (const [id, { line, sends, stage }] of [...this.#inFlight]) {
      const notStarted = stage === 'waiting' || (stage === 'sent' && readAll);
      if (notStarted && sends < MAX_SENDS) this.call(id, line, sends + 1);
      else this.#fail(id, restarted);
    }
  }

  #fail(id: RpcId, cause: Fault): void {
    if (this.#inFlight.delete(id)) this.#toClient(failedCall(id, cause));
  }
}
