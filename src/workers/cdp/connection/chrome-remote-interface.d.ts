// The published types cannot express a relayed command, whose name is only known at run time.
declare module 'chrome-remote-interface' {
  export interface Client {
    /** `failure` is `true` when Chrome refused, and then `result` is its error. */
    send(
      method: string,
      params: object,
      sessionId: string | undefined,
      done: (failure: boolean | Error, result: object) => void,
    ): void;
    on(event: 'event', listener: (message: { method: string; params: object; sessionId?: string }) => void): void;
    on(event: 'disconnect', listener: () => void): void;
    close(): Promise<void>;
  }

  export default function connect(options: {
    target: { webSocketDebuggerUrl: string };
    protocol: { domains: [] };
  }): Promise<Client>;
}
