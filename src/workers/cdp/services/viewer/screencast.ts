import type { Point, Size } from '../../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';
import { imageSize } from '../../page/screenshot/image-size.ts';
import type { Tab } from '../../targets/tab.ts';
import { scaled } from './viewer-pointer.ts';

/** Without `sendLastFrame`, a frame that comes while others await their answer is lost, even if it is the last. */
const PICTURE = { format: 'jpeg', quality: 85, sendLastFrame: true } as const;
const RETAKE_MS = 250;

interface Listeners {
  frame(jpeg: Uint8Array): void;
  resized(): void;
}

/** Films one tab at a time for one viewer, who gets the newest frame once they have painted the last. */
export class Screencast {
  /** The newest frame, in the units that Chrome takes input in. */
  size: Size = { width: 0, height: 0 };
  readonly #connection: Connection;
  readonly #listeners: Listeners;
  #lastView = '';
  #filming?: AbortController;
  #restart?: () => unknown;
  #retake?: ReturnType<typeof setTimeout>;
  #newest?: string;
  #viewerBusy = false;

  constructor(connection: Connection, listeners: Listeners) {
    this.#connection = connection;
    this.#listeners = listeners;
  }

  aim(tab: Tab | undefined): void {
    this.#filming?.abort();
    this.#restart = undefined;
    this.#newest = undefined;
    this.#filming = new AbortController();
    if (tab) this.#film(tab, this.#filming.signal).catch(alreadyGone);
  }

  /** Chrome may film a resized view before the page has redrawn, or not at all, and leave it at that. A new screencast mends it. */
  retakeSoon(): void {
    clearTimeout(this.#retake);
    this.#retake = setTimeout(() => this.#restart?.(), RETAKE_MS);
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
      if (!hasShape(imageSize(data), this.size)) this.retakeSoon();
      this.#newest = data;
      this.#offer();
    });
    // Chrome refuses while the tab is between two documents, as a new popup is.
    const start = () => session.send('Page.startScreencast', PICTURE).catch(() => tab.session.once('any', retry));
    const retry = () => void (signal.aborted || start());
    this.#restart = () => session.send('Page.stopScreencast').then(retry, alreadyGone);
    await start();
  }

  #offer(): void {
    if (this.#viewerBusy || this.#newest === undefined) return;
    this.#viewerBusy = true;
    this.#listeners.frame(Buffer.from(this.#newest, 'base64'));
    this.#newest = undefined;
  }
}

/** To within the rounding of their sides. */
function hasShape(picture: Size, view: Size): boolean {
  return Math.abs(picture.width * view.height - picture.height * view.width) <= 2 * Math.max(view.width, view.height);
}
