import { DisposableStack } from '../../../../core/emitter.ts';
import { imageSize } from '../../../../core/page/picture-size.ts';
import type { Point, Size } from '../../../../core/viewer/screen.ts';
import { ignoreClosed } from '../../connection/errors.ts';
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
  readonly #listeners: Listeners;
  #lastView = '';
  #subscriptions?: DisposableStack;
  #restart?: () => unknown;
  #retake?: ReturnType<typeof setTimeout>;
  #newest?: string;
  #viewerBusy = false;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  show(tab: Tab | undefined): void {
    this.#subscriptions?.dispose();
    this.#restart = undefined;
    this.#newest = undefined;
    this.#subscriptions = new DisposableStack();
    if (tab) this.#start(tab, this.#subscriptions).catch(ignoreClosed);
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

  async #start(tab: Tab, subscriptions: DisposableStack): Promise<void> {
    subscriptions.defer(tab.emulateFocusForViewer());
    // A session has one screencast, and two viewers may show the same tab.
    const session = await tab.openSession();
    subscriptions.defer(() => session.detach());
    if (subscriptions.disposed) return;

    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // Left unanswered, Chrome would drop the newest frames, and the viewer would end on a stale one.
      session.post('Page.screencastFrameAck', { sessionId });
      if (subscriptions.disposed) return;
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
    const retry = () => void (subscriptions.disposed || start());
    this.#restart = () => session.send('Page.stopScreencast').then(retry, ignoreClosed);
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
