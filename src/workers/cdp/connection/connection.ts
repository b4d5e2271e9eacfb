import connect, { type Client } from 'chrome-remote-interface';
import type { Protocol } from 'devtools-protocol';
import { withTimeout } from '../../../core/time.ts';
import { TargetClosedError } from './errors.ts';
import { Session } from './session.ts';

/** The one socket to Chrome, split into its sessions. Only `targets/` may use it. */
export class Connection {
  readonly root: Session;
  readonly #client: Client;
  readonly #sessions = new Map<string | undefined, Session>();

  /** Waits until Chrome has answered, because the system accepts the socket even for a Chrome that is frozen. */
  static async open(endpoint: string, ms: number): Promise<Connection> {
    const answered = async () => {
      // Commands are sent by name, so the protocol's description is neither fetched nor built.
      const client = await connect({ target: { webSocketDebuggerUrl: endpoint }, protocol: { domains: [] } });
      const connection = new Connection(client);
      await connection.root.send('Browser.getVersion');
      return connection;
    };
    const connection = await withTimeout(ms, answered());
    if (!connection) throw new Error(`there was no answer within ${ms / 1000} s`);
    return connection;
  }

  private constructor(client: Client) {
    this.#client = client;
    this.root = this.#add();
    client.on('event', ({ method, params, sessionId }) => this.#sessions.get(sessionId)?.receive(method, params));
    client.on('disconnect', () => this.root.end());
  }

  sessionsOn(targetId: string): Session[] {
    return [...this.#sessions.values()].filter((session) => session.targetId === targetId);
  }

  /** Opens one more session on a target. */
  async attach(targetId: string): Promise<Session> {
    const { sessionId } = await this.root.send('Target.attachToTarget', { targetId, flatten: true });
    const session = this.#sessions.get(sessionId);
    if (!session) throw new TargetClosedError('the tab or frame has closed');
    return session;
  }

  #add(attached?: { parent: Session } & Protocol.Target.AttachedToTargetEvent): Session {
    const session = new Session(this.#client, attached);
    this.#sessions.set(session.id, session);
    session.on('gone', () => this.#sessions.delete(session.id));
    session.on('Target.attachedToTarget', (event) =>
      session.emit('child', this.#add({ ...event, parent: session }), event.targetInfo),
    );
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.get(sessionId)?.end());
    return session;
  }
}
