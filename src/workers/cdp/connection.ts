import connect, { type Client } from 'chrome-remote-interface';
import { CdpError, Session } from './session.ts';

/** The one socket to Chrome, split into its sessions. */
export class Connection {
  readonly root: Session;
  readonly #client: Client;
  readonly #sessions = new Map<string | undefined, Session>();

  static async open(endpoint: string): Promise<Connection> {
    // Commands are sent by name, so the protocol's description is neither fetched nor built.
    return new Connection(await connect({ target: { webSocketDebuggerUrl: endpoint }, protocol: { domains: [] } }));
  }

  private constructor(client: Client) {
    this.#client = client;
    this.root = this.#add(undefined);
    client.on('event', ({ method, params, sessionId }) => this.#sessions.get(sessionId)?.receive(method, params));
    client.on('disconnect', () => this.root.end());
  }

  session(id: string): Session {
    const session = this.#sessions.get(id);
    if (!session) throw new CdpError('the tab or frame has closed');
    return session;
  }

  #add(id: string | undefined): Session {
    const session = new Session(this.#client, id);
    this.#sessions.set(id, session);
    session.on('gone', () => this.#sessions.delete(id));
    session.on('Target.attachedToTarget', ({ sessionId }) => {
      const child = this.#add(sessionId);
      session.children.add(child);
      child.on('gone', () => session.children.delete(child));
    });
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.get(sessionId)?.end());
    return session;
  }
}
