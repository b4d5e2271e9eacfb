import { Socket } from 'node:net';
import { readLines } from '../../core/lines.ts';
import { Pending } from '../../core/pending.ts';

export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: { sessionId?: string };
}

/** Chrome's end of --remote-debugging-pipe: JSON messages, each ended by a zero byte. The process ends with it. */
export class ChromePipe {
  readonly #out = new Socket({ fd: 3, readable: false });
  readonly #pending = new Pending<{ sessionId?: string }>();

  constructor(onSessionMessage: (message: Message, text: string) => void) {
    const input = new Socket({ fd: 4, writable: false });
    const receive = (text: string) => {
      const message: Message = JSON.parse(text);
      if (message.sessionId) onSessionMessage(message, text);
      else if (message.id) this.#pending.resolve(message.id, message.result ?? {});
    };
    readLines(input, receive, '\0');
    for (const end of [input, this.#out]) end.on('error', () => process.exit()).on('close', () => process.exit());
  }

  send(message: Message): void {
    this.#out.write(`${JSON.stringify(message)}\0`);
  }

  /** A command on the pipe's own session. */
  ask(method: string, params?: Message['params']): Promise<{ sessionId?: string }> {
    return this.#pending.open((id) => this.send({ id, method, params }));
  }
}
