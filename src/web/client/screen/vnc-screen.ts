import type Rfb from '@novnc/novnc';
import { TAB_STRIP } from '../../../core/viewer/limits.ts';
import type { PageInput } from '../../../core/viewer/message.ts';
import type { ScreenSize, Size, ViewerUpdate } from '../../../core/viewer/screen.ts';
import { MIN_WINDOW, screenFor } from '../device.ts';
import { type ReconnectingSocket, socketAt } from '../reconnecting-socket.ts';
import type { Screen } from './screen.ts';
import { VncInput } from './vnc-input.ts';

const RETRY_MS = 500;
const PICTURE_MS = 15_000;
const RFB_POINTER = 5;

/** Shows the whole display with noVNC, from when the worker has made sure that only the person's tabs are in front. */
export class VncScreen implements Screen {
  readonly kind = 'vnc';
  readonly #holder = document.createElement('div');
  readonly #socket: ReconnectingSocket;
  readonly #input: VncInput;
  readonly #onPicture: () => void;
  #rfb?: Rfb;
  #pictureTimeout?: ReturnType<typeof setTimeout>;
  #closed = false;

  constructor(holder: HTMLElement, socket: ReconnectingSocket, onPicture: () => void) {
    this.#holder.className = 'display';
    holder.append(this.#holder);
    this.#socket = socket;
    this.#input = new VncInput(socket);
    this.#onPicture = onPicture;
  }

  send(input: PageInput): void {
    this.#input.send(input);
  }

  sizeFor({ width, height }: Size): ScreenSize {
    const zoom = Math.max(1, MIN_WINDOW / width);
    // In a handoff, Chrome's tab strip is cropped off, because it shows the tabs of every lane.
    const hidden = document.body.dataset.kind === 'handoff' ? TAB_STRIP : 0;
    this.#holder.style.top = `${-hidden / zoom}px`;
    return screenFor({ width: width * zoom, height: height * zoom + hidden });
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'displayHeld') void this.#connect();
    else this.#input.onUpdate(update);
  }

  flush(): Promise<void> {
    return this.#input.flush();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#pictureTimeout);
    this.#input.leave();
    this.#rfb?.disconnect();
    this.#holder.remove();
  }

  async #connect(): Promise<void> {
    if (this.#closed) return;
    this.#pictureTimeout ??= setTimeout(() => this.#socket.send({ type: 'noPicture' }), PICTURE_MS);
    const { default: Rfb } = await import('@novnc/novnc');
    if (this.#closed) return;
    const rfb = new Rfb(this.#holder, this.#orderedSocket());
    this.#rfb = Object.assign(rfb, { scaleViewport: true, focusOnClick: false, background: 'none', qualityLevel: 8 });
    rfb.addEventListener('connect', () => {
      clearTimeout(this.#pictureTimeout);
      this.#pictureTimeout = undefined;
      this.#input.connect(rfb);
      this.#onPicture();
    });
    // Pages report their own copies, so this is for Chrome's fields. The time limit leaves out other lanes' copies.
    rfb.addEventListener('clipboard', () => this.#input.justCopied && this.#socket.send({ type: 'copy' }));
    rfb.addEventListener('disconnect', () => {
      this.#rfb = undefined;
      setTimeout(() => this.#connect(), RETRY_MS);
    });
  }

  /** A socket on which noVNC's pointer events keep their place among the keys. Its other messages go at once. */
  #orderedSocket(): WebSocket {
    const socket = socketAt('vnc');
    const send = socket.send.bind(socket);
    socket.send = (reused: Uint8Array<ArrayBuffer>) => {
      const bytes = reused.slice();
      const go = () => socket.readyState === WebSocket.OPEN && send(bytes);
      if (bytes[0] === RFB_POINTER) this.#input.point(bytes[1] ?? 0, go);
      else go();
    };
    return socket;
  }
}
