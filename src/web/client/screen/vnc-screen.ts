import type Rfb from '@novnc/novnc';
import { withTimeout } from '../../../core/time.ts';
import { MARKER_KEY } from '../../../core/viewer/limits.ts';
import type { KeyInput, PageInput } from '../../../core/viewer/message.ts';
import type { ScreenSize, Size, ViewerUpdate } from '../../../core/viewer/screen.ts';
import { MIN_WINDOW, screenFor } from '../device.ts';
import { type ReconnectingSocket, socketAt } from '../reconnecting-socket.ts';
import { CONTROL, CONTROL_KEY, keysymOf, MODIFIER_KEYS } from './keysyms.ts';
import type { Screen } from './screen.ts';

const RETRY_MS = 500;
const INSERT_MS = 10_000;
const PICTURE_MS = 15_000;
const FETCH_MS = 300;
const REDRAW_MS = 150;
const COPY_MS = 2000;
const TAB_STRIP = 40;
const RFB_KEY = 4;
const RFB_POINTER = 5;

type Destination = Extract<ViewerUpdate, { type: 'inserted' }>['where'];

const isAscii = (text: string) => /^[\n\t -~]*$/.test(text);

/**
 * Shows the whole display with noVNC. The display's keyboard has little more than ASCII, so other text and pastes go to
 * the page by CDP, and later input is held back until they have arrived.
 */
export class VncScreen implements Screen {
  readonly kind = 'vnc';
  readonly #holder = document.createElement('div');
  readonly #socket: ReconnectingSocket;
  readonly #onPicture: () => void;
  #rfb?: Rfb;
  #pictureTimeout?: ReturnType<typeof setTimeout>;
  #closed = false;
  #modifiers = 0;
  #outbox = Promise.resolve();
  #atOnce = false;
  #copiedAt = -Infinity;
  #unfreeze?: () => void;
  #onInserted?: (where: Destination) => void;

  constructor(holder: HTMLElement, socket: ReconnectingSocket, onPicture: () => void) {
    this.#holder.className = 'display';
    holder.append(this.#holder);
    this.#socket = socket;
    this.#onPicture = onPicture;
    void this.#connect();
  }

  send(input: PageInput): void {
    if (input.type === 'key') this.#key(input);
    else if (input.type === 'text' && isAscii(input.text)) this.#typeKeys(input.text);
    else if (input.type === 'text' || input.type === 'paste') this.#insert(input);
  }

  #key({ down, key, code, modifiers }: KeyInput): void {
    const foreign = !isAscii(key);
    if (down && foreign && !(modifiers & CONTROL)) return void this.#insert({ type: 'text', text: key });
    this.#setModifiers(modifiers);
    if (!down || key === MARKER_KEY) return;
    // In a shortcut, a letter of another alphabet stands for the Latin one on its key.
    const latin = foreign ? code.replace(/^Key/, '').toLowerCase() : key;
    if (modifiers & CONTROL && /^[cx]$/.test(latin)) this.#queue(() => (this.#copiedAt = performance.now()));
    this.#tap(latin);
  }

  sizeFor({ width, height }: Size): ScreenSize {
    const zoom = Math.max(1, MIN_WINDOW / width);
    // In a handoff, Chrome's tab strip is cropped off, because it shows the tabs of every lane.
    const hidden = document.body.dataset.kind === 'handoff' ? TAB_STRIP : 0;
    this.#holder.style.top = `${-hidden / zoom}px`;
    return screenFor({ width: width * zoom, height: height * zoom + hidden });
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'inserted') this.#onInserted?.(update.where);
    else if (update.type === 'frozen' && update.frozen) this.#freeze();
    else if (update.type === 'frozen') this.#unfreeze?.();
  }

  flush(): Promise<void> {
    return this.#outbox;
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#pictureTimeout);
    this.#unfreeze?.();
    this.#rfb?.disconnect();
    this.#holder.remove();
  }

  async #connect(): Promise<void> {
    this.#pictureTimeout ??= setTimeout(() => this.#socket.send({ type: 'noPicture' }), PICTURE_MS);
    const { default: Rfb } = await import('@novnc/novnc');
    if (this.#closed) return;
    const rfb = new Rfb(this.#holder, this.#orderedSocket());
    this.#rfb = Object.assign(rfb, { scaleViewport: true, focusOnClick: false, background: 'none', qualityLevel: 8 });
    rfb.addEventListener('connect', () => {
      clearTimeout(this.#pictureTimeout);
      this.#pictureTimeout = undefined;
      this.#onPicture();
    });
    // Pages report their own copies, so this is for Chrome's fields. The time limit leaves out other lanes' copies.
    const justCopied = () => performance.now() - this.#copiedAt < COPY_MS;
    rfb.addEventListener('clipboard', () => justCopied() && this.#socket.send({ type: 'copy' }));
    rfb.addEventListener('disconnect', () => {
      this.#rfb = undefined;
      this.#modifiers = 0;
      if (!this.#closed) setTimeout(() => this.#connect(), RETRY_MS);
    });
  }

  #orderedSocket(): WebSocket {
    const socket = socketAt('vnc');
    const send = socket.send.bind(socket);
    socket.send = (reused: Uint8Array<ArrayBuffer>) => {
      const bytes = reused.slice();
      const go = () => socket.readyState === WebSocket.OPEN && send(bytes);
      // Key and pointer events are queued. Other VNC messages go at once.
      if (this.#atOnce || (bytes[0] !== RFB_KEY && bytes[0] !== RFB_POINTER)) go();
      else this.#queue(go);
    };
    return socket;
  }

  #queue(step: () => unknown): void {
    this.#outbox = this.#outbox.then(async () => void (await step()));
  }

  #insert(message: { type: 'text' | 'paste'; text: string }): void {
    this.#setModifiers(0);
    this.#tap(MARKER_KEY);
    this.#queue(async () => {
      const inserted = new Promise<Destination>((resolve) => (this.#onInserted = resolve));
      this.#socket.send(message);
      const where = await withTimeout(INSERT_MS, inserted);
      if (where === 'notInPage') this.#rfb?.clipboardPasteFrom(message.text);
      if (where === 'notInPage' || where === 'onClipboard') await this.#pasteIntoChrome();
    });
  }

  /** Presses Control+V on the display, for when the focus is in Chrome's address bar or in a dialog. */
  async #pasteIntoChrome(): Promise<void> {
    this.#atOnce = true;
    this.#rfb?.sendKey(CONTROL_KEY, null, true);
    this.#tap('v');
    this.#rfb?.sendKey(CONTROL_KEY, null, false);
    this.#atOnce = false;
    // Chrome reads the clipboard only when it handles the keys, and the next text must not replace it before that.
    await new Promise((resolve) => setTimeout(resolve, FETCH_MS));
  }

  /** Keeps the last picture, and holds back input, while another lane's window may be in front. */
  #freeze(): void {
    const live = this.#holder.querySelector('canvas');
    if (this.#unfreeze || !live?.width) return;
    const still = Object.assign(document.createElement('canvas'), { width: live.width, height: live.height });
    still.className = 'still';
    still.style.cssText = live.style.cssText;
    still.getContext('2d')?.drawImage(live, 0, 0);
    live.after(still);
    const unfrozen = new Promise<void>((resolve) => (this.#unfreeze = resolve));
    const over = withTimeout(INSERT_MS, unfrozen).then(() => {
      this.#unfreeze = undefined;
      setTimeout(() => still.remove(), REDRAW_MS);
    });
    this.#queue(() => over);
  }

  #typeKeys(text: string): void {
    this.#setModifiers(0);
    for (const character of text) this.#tap(character);
  }

  /** Presses and releases at once, because a key whose release is delayed by the network would auto-repeat. */
  #tap(key: string): void {
    const keysym = keysymOf(key);
    if (keysym) this.#rfb?.sendKey(keysym, null);
  }

  #setModifiers(modifiers: number): void {
    for (const { bits, keysym } of MODIFIER_KEYS) {
      const down = (modifiers & bits) !== 0;
      if (down !== ((this.#modifiers & bits) !== 0)) this.#rfb?.sendKey(keysym, null, down);
    }
    this.#modifiers = modifiers;
  }
}
