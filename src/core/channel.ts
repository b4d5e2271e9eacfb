/** One end of a two-way stream of messages between threads. */
export interface Channel<Incoming, Outgoing> {
  send(message: Outgoing): void;
  onMessage(listener: (message: Incoming) => void): void;
  /** Runs when either end closes, or the other thread dies. */
  onClose(listener: () => void): void;
  close(): void;
}

interface Port<Incoming> {
  postMessage(message: unknown): void;
  on(event: 'message' | 'close', listener: (message: Incoming) => void): unknown;
  close(): void;
}

export function channelOver<Incoming, Outgoing>(port: Port<Incoming>): Channel<Incoming, Outgoing> {
  return {
    send: (message) => port.postMessage(message),
    onMessage: (listener) => port.on('message', listener),
    onClose: (listener) => port.on('close', () => listener()),
    close: () => port.close(),
  };
}
