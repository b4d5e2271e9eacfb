import type Rfb from '@novnc/novnc';
import type { KeyInput } from '../../../core/viewer/message.ts';
import type { ScreenSize, Size } from '../../../core/viewer/screen.ts';
import { MARKER_KEY, type ViewerUpdate } from '../../../core/viewer/updates.ts';
import { withTimeout } from '../../../core/with-timeout.ts';
import { MIN_WINDOW, screenFor } from '../device.ts';
import { type ReconnectingSocket, socketAt } from '../reconnecting-socket.ts';
import { CONTROL, CONTROL_KEY, keysymOf, MODIFIER_KEYS } from './keysyms.ts';
import type { Screen } from './screen.ts';

const RETRY_MS = 500;
const INSERT_MS = 10_000;
const BLIND_MS = 15_000;
const FETCH_MS = 300;
const REDRAW_MS = 150;
const COPY_MS = 2000;
const TAB_STRIP = 40;
const RFB_KEY = 4;
const RFB_POINTER = 5;

type Fate = Extract<ViewerUpdate, { type: 'inserted' }>['fate'];

const isAscii = (text: string) => /^[\n\t -~]*$/.test(text);

/**
 * The whole display, by noVNC. The display's keyboard has keys for little more than ASCII, so other text, and a
 * paste, go to the page by CDP, and all later input waits until it is there.
 */
export class VncScreen implements Screen {
  readonly kind = 'vnc';
  readonly #holder = document.createElement('div');
  readonly #line: ReconnectingSocket;
  readonly #onPicture: () => void;
  #rfb?: Rfb;
  #blind?: ReturnType<typeof setTimeout>;
  #closed = false;
  #modifiers = 0;
  #outbox = Promise.resolve();
  #atOnce = false;
  #copiedAt = -Infinity;
  #uncover?: () => void;
  #onInserted?: (fate: Fate) => void;

  constructor(holder: HTMLElement, line: ReconnectingSocket, onPicture: () => void) {
    this.#holder.className = 'display';
    holder.append(this.#holder);
    this.#line = line;
    this.#onPicture = onPicture;
    void this.#connect();
  }

  key({ down, key, code, modifiers }: KeyInput): void {
    const foreign = !isAscii(key);
    if (down && foreign && !(modifiers & CONTROL)) return void this.type(key);
    this.#hold(modifiers);
    if (!down || key === MARKER_KEY) return;
    // In a shortcut, a letter of another alphabet stands for the Latin one on its key.
    const latin = foreign ? code.replace(/^Key/, '').toLowerCase() : key;
    if (modifiers & CONTROL && /^[cx]$/.test(latin)) this.#queue(() => (this.#copiedAt = performance.now()));
    this.#tap(latin);
  }

  compose(): boolean {
    return false;
  }

  type(text: string): void {
    if (isAscii(text)) this.#spell(text);
    else this.#insert({ type: 'text', text });
  }

  paste(text: string): void {
    this.#insert({ type: 'paste', text });
  }

  sizeFor({ width, height }: Size): ScreenSize {
    const zoom = Math.max(1, MIN_WINDOW / width);
    // In a handoff the row of tabs, which has every lane's, lies above the edge of the picture.
    const hidden = document.body.dataset.kind === 'handoff' ? TAB_STRIP : 0;
    this.#holder.style.top = `${-hidden / zoom}px`;
    return screenFor({ width: width * zoom, height: height * zoom + hidden });
  }

  hear(news: ViewerUpdate): void {
    if (news.type === 'inserted') this.#onInserted?.(news.fate);
    else if (news.type === 'covered' && news.covered) this.#cover();
    else if (news.type === 'covered') this.#uncover?.();
  }

  flush(): Promise<void> {
    return this.#outbox;
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#blind);
    this.#uncover?.();
    this.#rfb?.disconnect();
    this.#holder.remove();
  }

  async #connect(): Promise<void> {
    this.#blind ??= setTimeout(() => this.#line.send({ type: 'blind' }), BLIND_MS);
    const { default: Rfb } = await import('@novnc/novnc');
    if (this.#closed) return;
    const rfb = new Rfb(this.#holder, this.#orderedSocket());
    this.#rfb = Object.assign(rfb, { scaleViewport: true, focusOnClick: false, background: 'none', qualityLevel: 8 });
    rfb.addEventListener('connect', () => {
      clearTimeout(this.#blind);
      this.#blind = undefined;
      this.#onPicture();
    });
    // A page tells of its own copies. This is for Chrome's fields, and other lanes use the same clipboard.
    rfb.addEventListener(
      'clipboard',
      () => performance.now() - this.#copiedAt < COPY_MS && this.#line.send({ type: 'copy' }),
    );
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
      // Input waits its turn. The rest of the protocol does not.
      if (this.#atOnce || (bytes[0] !== RFB_KEY && bytes[0] !== RFB_POINTER)) go();
      else this.#queue(go);
    };
    return socket;
  }

  #queue(step: () => unknown): void {
    this.#outbox = this.#outbox.then(async () => void (await step()));
  }

  #insert(message: { type: 'text' | 'paste'; text: string }): void {
    this.#hold(0);
    this.#tap(MARKER_KEY);
    this.#queue(async () => {
      const inserted = new Promise<Fate>((resolve) => {
        this.#onInserted = resolve;
      });
      this.#line.send(message);
      const fate = await withTimeout(INSERT_MS, inserted);
      if (fate === 'stray') this.#rfb?.clipboardPasteFrom(message.text);
      if (fate === 'stray' || fate === 'onClipboard') await this.#pasteIntoChrome();
    });
  }

  /** No page has the focus: the person is in Chrome's address bar, or in a dialog. */
  async #pasteIntoChrome(): Promise<void> {
    this.#atOnce = true;
    this.#rfb?.sendKey(CONTROL_KEY, null, true);
    this.#tap('v');
    this.#rfb?.sendKey(CONTROL_KEY, null, false);
    this.#atOnce = false;
    // Chrome fetches the text only when it gets to the keys, and the next must not have replaced it by then.
    await new Promise((resolve) => setTimeout(resolve, FETCH_MS));
  }

  /** Keeps the last picture, and holds back input, while another lane's window may be in front. */
  #cover(): void {
    const live = this.#holder.querySelector('canvas');
    if (this.#uncover || !live?.width) return;
    const still = Object.assign(document.createElement('canvas'), { width: live.width, height: live.height });
    still.className = 'still';
    still.style.cssText = live.style.cssText;
    still.getContext('2d')?.drawImage(live, 0, 0);
    live.after(still);
    const uncovered = new Promise<void>((resolve) => {
      this.#uncover = resolve;
    });
    const over = withTimeout(INSERT_MS, uncovered).then(() => {
      this.#uncover = undefined;
      setTimeout(() => still.remove(), REDRAW_MS);
    });
    this.#queue(() => over);
  }

  #spell(text: string): void {
    this.#hold(0);
    for (const character of text) this.#tap(character);
  }

  /** Down and up at once: a key left down on a slow line would repeat by itself. */
  #tap(key: string): void {
    const keysym = keysymOf(key);
    if (keysym) this.#rfb?.sendKey(keysym, null);
  }

  #hold(modifiers: number): void {
    for (const { bits, keysym } of MODIFIER_KEYS) {
      const down = (modifiers & bits) !== 0;
      if (down !== ((this.#modifiers & bits) !== 0)) this.#rfb?.sendKey(keysym, null, down);
    }
    this.#modifiers = modifiers;
  }
}
