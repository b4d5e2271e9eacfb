import { DisposableStack } from '../../../../core/emitter.ts';
import { imageSize } from '../../../../core/page/picture-size.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import { ignoreClosed, ignoreRefused } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import { followDrawnSite } from './drawn-site.ts';

/** Without `sendLastFrame`, Chrome drops a frame while earlier ones are unacknowledged, even if it is the last. */
const PICTURE = { format: 'jpeg', quality: 85, sendLastFrame: true } as const;
const RESTART_MS = 250;
const OVERTAKEN_SECONDS = 2;

interface Listeners {
  frame(jpeg: Uint8Array, site: string): void;
  resized(): void;
  isResizing(): boolean;
}

/** Streams one tab at a time to one viewer, which is sent the newest frame when it has painted the one before. */
export class Screencast {
  /** The size of the frame that the person is looking at, in the units in which Chrome takes input. */
  size: Size = { width: 0, height: 0 };
  readonly #listeners: Listeners;
  #lastView = '';
  #pauses = 0;
  #subscriptions?: DisposableStack;
  restart?: () => unknown;
  #restartTimer?: ReturnType<typeof setTimeout>;
  #newest?: { data: string; size: Size; site: string };
  /** The size of the frame that the viewer has been sent and has not yet painted. */
  #unpainted?: Size;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  show(tab: Tab | undefined): void {
    this.#subscriptions?.dispose();
    this.restart = undefined;
    this.#newest = undefined;
    this.#subscriptions = new DisposableStack();
    if (tab) this.#start(tab, this.#subscriptions).catch(ignoreClosed);
  }

  /** After a resize, Chrome may send a wrong frame or none at all. Restarting the screencast gets a fresh one. */
  restartSoon(): void {
    clearTimeout(this.#restartTimer);
    this.#restartTimer = setTimeout(() => this.restart?.(), RESTART_MS);
  }

  /** Sends no frame until `change` has settled, and then a fresh one. */
  async pauseFor(change: Promise<unknown>): Promise<void> {
    this.#pauses++;
    this.#newest = undefined;
    await change.finally(() => this.#pauses--);
    this.restart?.();
    this.restartSoon();
  }

  painted(): void {
    this.size = this.#unpainted ?? this.size;
    this.#unpainted = undefined;
    this.#sendNewest();
  }

  async #start(tab: Tab, subscriptions: DisposableStack): Promise<void> {
    subscriptions.defer(tab.emulateFocusForViewer());
    const drawnSite = followDrawnSite(tab, () => this.restart?.(), subscriptions);
    // A session has one screencast, and two viewers may show the same tab.
    const session = await tab.openSession();
    subscriptions.defer(() => session.detach());
    if (subscriptions.disposed) return;

    let latest = 0;
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // Left unanswered, Chrome would drop the newest frames, and the viewer would end on a stale one.
      session.post('Page.screencastFrameAck', { sessionId });
      // Chrome encodes frames side by side, so an earlier one can arrive last. A long way back is a clock that was set.
      const { timestamp = latest } = metadata;
      if (timestamp < latest && timestamp > latest - OVERTAKEN_SECONDS) return;
      latest = timestamp;
      const site = drawnSite();
      if (subscriptions.disposed || !site || this.#pauses > 0) return;
      // Until the page has redrawn, Chrome sends the old picture with the new size, and a click on it would miss.
      if (this.#listeners.isResizing()) return this.restartSoon();
      const { deviceWidth, deviceHeight, pageScaleFactor } = metadata;
      const size = { width: deviceWidth / pageScaleFactor, height: deviceHeight / pageScaleFactor };
      const view = `${deviceWidth}x${deviceHeight}`;
      if (view !== this.#lastView) this.#listeners.resized();
      this.#lastView = view;
      if (!hasShape(imageSize(data), size)) this.restartSoon();
      this.#newest = { data, size, site };
      this.#sendNewest();
    });
    // Chrome refuses while the tab is between two documents, as a new popup is.
    const start = async () => {
      const started = await session.send('Page.startScreencast', PICTURE).catch(ignoreRefused);
      if (!started) subscriptions.defer(tab.session.once('any', retry));
    };
    const retry = () => void (subscriptions.disposed || start().catch(ignoreClosed));
    this.restart = () => session.send('Page.stopScreencast').then(retry, ignoreClosed);
    await start();
  }

  #sendNewest(): void {
    if (this.#unpainted || !this.#newest) return;
    this.#unpainted = this.#newest.size;
    this.#listeners.frame(Buffer.from(this.#newest.data, 'base64'), this.#newest.site);
    this.#newest = undefined;
  }
}

/** Whether two sizes have the same aspect ratio, allowing for rounding. */
function hasShape(picture: Size, view: Size): boolean {
  return Math.abs(picture.width * view.height - picture.height * view.width) <= 2 * Math.max(view.width, view.height);
}
