import type { Point, Size } from '../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../core/within.ts';
import type { Connection } from '../connection/connection.ts';
import type { Tab } from '../tabs/tab.ts';
import { scaled } from './hand.ts';

const PICTURE = { format: 'jpeg', quality: 85 } as const;

interface Listeners {
  frame(jpeg: Uint8Array): void;
  resized(): void;
}

/** Films one tab at a time for one viewer, who gets the newest frame once they have painted the last. */
export class Camera {
  /** The newest frame, in the units that Chrome takes input in. */
  size: Size = { width: 0, height: 0 };
  readonly #connection: Connection;
  readonly #listeners: Listeners;
  #lastView = '';
  #filming?: AbortController;
  #newest?: string;
  #viewerBusy = false;

  constructor(connection: Connection, listeners: Listeners) {
    this.#connection = connection;
    this.#listeners = listeners;
  }

  aim(tab: Tab | undefined): void {
    this.#filming?.abort();
    this.#newest = undefined;
    this.#filming = new AbortController();
    if (tab) this.#film(tab, this.#filming.signal).catch(alreadyGone);
  }

  pointAt(place: Point): Point {
    return scaled(place, this.size);
  }

  painted(): void {
    this.#viewerBusy = false;
    this.#offer();
  }

  async #film(tab: Tab, signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', tab.keepDriven());
    // A session has one screencast, and two viewers may show the same tab.
    const session = await this.#connection.attach(tab.targetId);
    const detach = () => this.#connection.detach(session);
    if (signal.aborted) return detach();
    signal.addEventListener('abort', detach);

    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // Left unanswered, Chrome would drop the newest frames, and the viewer would end on a stale one.
      session.send('Page.screencastFrameAck', { sessionId }).catch(alreadyGone);
      if (signal.aborted) return;
      const { deviceWidth, deviceHeight, pageScaleFactor } = metadata;
      this.size = { width: deviceWidth / pageScaleFactor, height: deviceHeight / pageScaleFactor };
      const view = `${deviceWidth}x${deviceHeight}`;
      if (view !== this.#lastView) this.#listeners.resized();
      this.#lastView = view;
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
    this.#listeners.frame(Buffer.from(this.#newest, 'base64'));
    this.#newest = undefined;
  }
}
