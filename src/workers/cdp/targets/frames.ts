import type { Protocol } from 'devtools-protocol';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { FrameEvent, TabEvents } from './tab-events.ts';

/** One document in a frame. The frame's next document gets a new record. */
export interface Frame {
  id: string;
  parentId?: string;
  url: string;
  name?: string;
  mimeType?: string;
  loaderId?: string;
  /** The address that a frame is loading, while it is still empty. */
  loading?: string;
  /** The session of the process that runs the frame. A cross-site frame has its own. */
  session: Session;
}

/** Whether Chrome's PDF viewer has the frame. The viewer's own frames are then its children. */
export function showsPdf({ mimeType }: Frame): boolean {
  return mimeType === 'application/pdf' || mimeType === 'text/pdf';
}

/** A tab's frames across all their processes. They are followed by events, so a page that is stuck cannot hide them. */
export class Frames {
  readonly #frames = new Map<string, Frame>();
  readonly #mainId: string;
  readonly #events: TabEvents;

  constructor(mainId: string, events: TabEvents) {
    this.#mainId = mainId;
    this.#events = events;
  }

  /** A new tab has no main frame until its process has answered. */
  get main(): Frame | undefined {
    return this.#frames.get(this.#mainId);
  }

  get(id: string | undefined): Frame | undefined {
    return this.#frames.get(id ?? '');
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  childrenOf(id: string): Frame[] {
    return this.all().filter(({ parentId }) => parentId === id);
  }

  /** Follows the frames that a session runs. `target` is given for a cross-site frame's session. */
  follow(session: Session, target?: Protocol.Target.TargetInfo): void {
    const events = this.#events;
    const about = <Event extends { frameId: string }>(event: Event) => this.#about(event, session);
    if (target) {
      const { targetId: id, url, parentFrameId = this.get(id)?.parentId } = target;
      this.#frames.set(id, { id, parentId: parentFrameId, url, session });
      session.on('gone', () => this.get(id)?.session === session && this.#remove(id));
      events.emit('frameAttached', about({ frameId: id }));
    }
    session.on('Page.frameAttached', ({ frameId: id, parentFrameId: parentId }) => {
      this.#frames.set(id, { id, parentId, url: '', session });
      events.emit('frameAttached', about({ frameId: id }));
    });
    session.on('Page.frameStartedNavigating', (event) => {
      const frame = this.get(event.frameId);
      if (frame?.url === '' || frame?.url === 'about:blank') frame.loading = event.url;
      const sameDocument = /samedocument/i.test(event.navigationType);
      events.emit('navigationStarted', about({ ...event, sameDocument }));
    });
    session.on('Page.frameNavigated', ({ frame, type }) => {
      const restored = type === 'BackForwardCacheRestore';
      for (const child of this.childrenOf(frame.id)) this.#remove(child.id);
      this.#put(frame, session);
      // A page that comes back from the cache brings its frames without announcing them.
      if (restored) this.reload(session);
      events.emit('frameNavigated', about({ frameId: frame.id, frame, restored }));
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      const frame = this.get(frameId);
      if (frame) frame.url = url;
      events.emit('navigatedWithinDocument', about({ frameId, url }));
    });
    session.on('Page.frameDetached', (event) => {
      if (event.reason === 'remove') this.#remove(event.frameId);
      events.emit('frameDetached', about(event));
    });
    session.on('Page.frameScheduledNavigation', (event) => events.emit('navigationScheduled', about(event)));
    session.on('Page.frameRequestedNavigation', (event) => events.emit('navigationRequested', about(event)));
    session.on('Page.fileChooserOpened', (event) => events.emit('fileChooserOpened', about(event)));
    session.on('Page.documentOpened', ({ frame }) => events.emit('documentOpened', about({ frameId: frame.id })));
    session.on('Page.frameStoppedLoading', (event) => events.emit('frameStoppedLoading', about(event)));
    session.on('Page.windowOpen', ({ url }) => events.emit('windowOpen', url));
    session.post('Page.enable');
    this.#load(session);
  }

  /** Asks Chrome for the frames that no event has announced, also in the cross-site frames' sessions. */
  reload(session: Session): void {
    this.#load(session);
    for (const child of session.children) if (!child.isWorker) this.reload(child);
  }

  #load(session: Session): void {
    const add = ({ frame, childFrames = [] }: Protocol.Page.FrameTree) => {
      const known = this.get(frame.id);
      if (known?.url) known.mimeType ??= frame.mimeType;
      else {
        this.#put(frame, session);
        this.#events.emit('frameFound', this.#about({ frameId: frame.id }, session));
      }
      childFrames.forEach(add);
    };
    session.send('Page.getFrameTree').then(({ frameTree }) => add(frameTree), ignoreClosed);
  }

  #about<Event extends { frameId: string }>(event: Event, session: Session): Event & FrameEvent {
    return { ...event, isMain: event.frameId === this.#mainId, session };
  }

  #put(frame: Protocol.Page.Frame, session: Session): void {
    const { id, parentId, name, mimeType, loaderId, url, urlFragment = '', unreachableUrl } = frame;
    this.#frames.set(id, { id, parentId, name, mimeType, loaderId, url: unreachableUrl ?? url + urlFragment, session });
  }

  #remove(id: string): void {
    for (const child of this.childrenOf(id)) this.#remove(child.id);
    this.#frames.delete(id);
  }
}
