import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Session } from '../connection/session.ts';

/** One document in a frame: the next document gets a new record. */
export interface Frame {
  id: string;
  parentId?: string;
  url: string;
  name?: string;
  /** Where a frame that is still empty is going. */
  loading?: string;
  /** The session of the process that runs the frame. A cross-site frame has its own. */
  session: Session;
}

/** A tab's frames across all their processes, kept from events so that a stuck page cannot hide them. */
export class Frames {
  readonly #frames = new Map<string, Frame>();

  constructor(session: Session) {
    this.#follow(session);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  #follow(session: Session): void {
    session.on('Page.frameAttached', ({ frameId: id, parentFrameId: parentId }) => {
      this.#frames.set(id, { id, parentId, url: '', session });
    });
    session.on('Page.frameStartedNavigating', ({ frameId, url }) => {
      const frame = this.#frames.get(frameId);
      if (frame?.url === '' || frame?.url === 'about:blank') frame.loading = url;
    });
    session.on('Page.frameNavigated', ({ frame, type }) => {
      this.#removeChildren(frame.id);
      this.#put(frame, session);
      // A page that comes back from the cache brings its frames without announcing them.
      if (type === 'BackForwardCacheRestore') this.reload(session);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      const frame = this.#frames.get(frameId);
      if (frame) frame.url = url;
    });
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      if (reason === 'remove') this.#remove(frameId);
    });
    session.on('child', (child, { targetId: id, url, parentFrameId, type }) => {
      // The other listeners set it up first.
      queueMicrotask(() => child.send('Runtime.runIfWaitingForDebugger').catch(alreadyGone));
      // A worker waits to be resumed whether or not it is attached, so it is.
      if (type !== 'iframe') return;
      this.#frames.set(id, { id, parentId: parentFrameId ?? this.#frames.get(id)?.parentId, url, session: child });
      child.on('gone', () => this.#frames.get(id)?.session === child && this.#remove(id));
      this.#follow(child);
    });
    const filter = [{ type: 'iframe' }, { type: 'worker' }];
    session.send('Page.enable').catch(alreadyGone);
    session
      .send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter })
      .catch(alreadyGone);
    this.#load(session);
  }

  /** Asks for what no event has told. Cross-site frames have been attached already, and taken for the last page's. */
  reload(session: Session): void {
    this.#load(session);
    for (const child of session.children) if (!child.isWorker) this.reload(child);
  }

  #load(session: Session): void {
    const add = ({ frame, childFrames = [] }: Protocol.Page.FrameTree) => {
      if (!this.#frames.get(frame.id)?.url) this.#put(frame, session);
      childFrames.forEach(add);
    };
    session.send('Page.getFrameTree').then(({ frameTree }) => add(frameTree), alreadyGone);
  }

  #put({ id, parentId, name, url, urlFragment = '', unreachableUrl }: Protocol.Page.Frame, session: Session): void {
    this.#frames.set(id, { id, parentId, name, url: unreachableUrl ?? url + urlFragment, session });
  }

  #remove(id: string): void {
    this.#removeChildren(id);
    this.#frames.delete(id);
  }

  #removeChildren(id: string): void {
    for (const frame of this.all()) if (frame.parentId === id) this.#remove(frame.id);
  }
}
