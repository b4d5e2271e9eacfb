import connect, { type Client } from 'chrome-remote-interface';
import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../core/with-timeout.ts';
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

  sessionsOn(targetId: string): Session[] {
    return [...this.#sessions.values()].filter((session) => session.targetId === targetId);
  }

  /** One more session on a target. All that it sets up ends when it is detached. */
  async attach(targetId: string): Promise<Session> {
    return this.session((await this.root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
  }

  /** Only the session through which it was attached can let it go. */
  async detach(session: Session): Promise<void> {
    const parent = [...this.#sessions.values()].find(({ children }) => children.has(session));
    await parent?.send('Target.detachFromTarget', { sessionId: session.id }).catch(alreadyGone);
  }

  /** The window that holds a page, unless the page has gone. */
  windowOf(targetId: string): Promise<Protocol.Browser.GetWindowForTargetResponse | undefined> {
    return this.root.send('Browser.getWindowForTarget', { targetId }).catch(alreadyGone);
  }

  /** The ids of these pages' windows, in the same order. */
  windowIdsOf(targetIds: string[]): Promise<(number | undefined)[]> {
    return Promise.all(targetIds.map(async (targetId) => (await this.windowOf(targetId))?.windowId));
  }

  #add(id: string | undefined, targetId?: string): Session {
    const session = new Session(this.#client, id, targetId);
    this.#sessions.set(id, session);
    session.on('gone', () => this.#sessions.delete(id));
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const child = this.#add(sessionId, targetInfo.targetId);
      child.isWorker = targetInfo.type.endsWith('worker');
      session.children.add(child);
      child.on('gone', () => session.children.delete(child));
      session.emit('child', child, targetInfo);
    });
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.get(sessionId)?.end());
    return session;
  }
}
