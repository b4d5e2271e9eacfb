import { alreadyGone } from '../../../core/within.ts';
import type { Connection } from '../connection.ts';
import type { Tab } from '../tab.ts';

export interface Size {
  width: number;
  height: number;
}

const PICTURE = { format: 'jpeg', quality: 85 } as const;

/** Films one tab at a time for one viewer, who gets the newest frame once they have painted the last. */
export class Camera {
  /** The viewport in the newest frame. */
  size: Size = { width: 0, height: 0 };
  readonly #connection: Connection;
  readonly #send: (jpeg: Uint8Array) => void;
  #filming?: AbortController;
  #newest?: string;
  #viewerBusy = false;

  constructor(connection: Connection, send: (jpeg: Uint8Array) => void) {
    this.#connection = connection;
    this.#send = send;
  }

  aim(tab: Tab | undefined): void {
    this.#filming?.abort();
    this.#newest = undefined;
    this.#filming = new AbortController();
    if (tab) this.#film(tab, this.#filming.signal).catch(alreadyGone);
  }

  painted(): void {
    this.#viewerBusy = false;
    this.#offer();
  }

  async #film(tab: Tab, signal: AbortSignal): Promise<void> {
    const { root } = this.#connection;
    signal.addEventListener('abort', tab.keepDriven());
    // A session has one screencast, and two viewers may show the same tab.
    const { sessionId } = await root.send('Target.attachToTarget', { targetId: tab.targetId, flatten: true });
    const detach = () => void root.send('Target.detachFromTarget', { sessionId }).catch(alreadyGone);
    if (signal.aborted) return detach();
    signal.addEventListener('abort', detach);

    const session = this.#connection.session(sessionId);
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // Left unanswered, Chrome would drop the newest frames, and the viewer would end on a stale one.
      session.send('Page.screencastFrameAck', { sessionId }).catch(alreadyGone);
      if (signal.aborted) return;
      this.size = { width: metadata.deviceWidth, height: metadata.deviceHeight };
      this.#newest = data;
      this.#offer();
    });
    // Chrome refuses while the tab is between two documents, as a new popup is.
    const start = () => session.send('Page.startScreencast', PICTURE).catch(() => tab.session.once('any', retry));
    const retry = () => signal.aborted || start();
    await start();
  }

  #offer(): void {
    if (this.#viewerBusy || this.#newest === undefined) return;
    this.#viewerBusy = true;
    this.#send(Buffer.from(this.#newest, 'base64'));
    this.#newest = undefined;
  }
}
