import { Socket } from 'node:net';
import { Pending } from '../../core/pending.ts';

/** Chrome adds the session's id to a message last, so the id can be read without parsing the message. */
const SESSION_ID_AT_END = /,"sessionId":"(\w+)"\}$/;
const REQUEST_PAUSED = '{"method":"Fetch.requestPaused"';
const TAIL_BYTES = 100;
const TERMINATOR = Buffer.of(0);

/** Chrome's answer to a command, without its id. */
export interface Answer {
  result?: { sessionId?: string };
  error?: object;
}

interface Listeners {
  sessionMessage(sessionId: string, message: Buffer): void;
  /** A `Fetch.requestPaused` of the pipe's own session. */
  requestPaused(message: Buffer): void;
}

/** The client's end of --remote-debugging-pipe, which carries JSON messages that each end in a zero byte. */
export class ChromePipe {
  readonly #output = new Socket({ fd: 3, readable: false });
  readonly #pending = new Pending<Answer>();

  constructor(listeners: Listeners) {
    const input = new Socket({ fd: 4, writable: false });
    splitMessages(input, (message) => {
      const sessionId = SESSION_ID_AT_END.exec(message.subarray(-TAIL_BYTES).toString('latin1'))?.[1];
      if (sessionId) return listeners.sessionMessage(sessionId, message);
      if (message.toString('latin1', 0, REQUEST_PAUSED.length) === REQUEST_PAUSED)
        return listeners.requestPaused(message);
      const { id, ...answer } = JSON.parse(String(message));
      this.#pending.resolve(-id, answer);
    });
    // The pipe fails or closes only when Chrome has ended.
    for (const end of [input, this.#output]) end.on('error', () => process.exit()).on('close', () => process.exit());
  }

  /** Sends one message, given in parts. */
  write(...parts: Buffer[]): void {
    batchWrites(this.#output);
    this.#output.write(Buffer.concat([...parts, TERMINATOR]));
  }

  /** Sends a command on the pipe's own session. Its id is negative, since errors for callers' ids arrive there too. */
  send(method: string, params?: unknown): Promise<Answer> {
    return this.#pending.open((id) => this.write(Buffer.from(JSON.stringify({ id: -id, method, params }))));
  }
}

/** Sends all of this tick's writes in one system call, so that a burst of messages wakes the reader only once. */
export function batchWrites(socket: Socket): void {
  if (socket.writableCorked) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}

function splitMessages(input: Socket, onMessage: (message: Buffer) => void): void {
  const unfinished: Buffer[] = [];
  input.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; start = end + 1, end = chunk.indexOf(0, start)) {
      const last = chunk.subarray(start, end);
      onMessage(unfinished.length > 0 ? Buffer.concat([...unfinished.splice(0), last]) : last);
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  });
}
