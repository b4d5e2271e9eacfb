import type Rfb from '@novnc/novnc';
import type { KeyInput } from '../../core/viewer-message.ts';
import { within } from '../../core/within.ts';
import { CONTROL, keysymOf, MODIFIER_KEYS } from './keysyms.ts';
import { type Line, socketAt } from './line.ts';
import type { OnPicture, Screen } from './screen.ts';

const RETRY_MS = 500;
/** How long input is given to cross the display, before text follows it by the other road. */
const CROSSING_MS = 150;
const INSERT_MS = 10_000;
const RFB_KEY = 4;
const RFB_POINTER = 5;

const isAscii = (text: string) => /^[\n\t -~]*$/.test(text);

/**
 * The whole display, by noVNC. The display's keyboard has keys for little more than ASCII, so other text goes to the
 * page by CDP, and all later input waits until it is there.
 */
export class VncScreen implements Screen {
  readonly kind = 'vnc';
  readonly #holder: HTMLElement;
  readonly #line: Line;
  readonly #onPicture: OnPicture;
  #rfb?: Rfb;
  #closed = false;
  #modifiers = 0;
  #outbox = Promise.resolve();
  #lastInput = 0;
  #onInserted?: (delivered: boolean) => void;

  constructor(holder: HTMLElement, line: Line, onPicture: OnPicture) {
    this.#holder = holder;
    this.#line = line;
    this.#onPicture = onPicture;
    void this.#connect();
  }

  key({ down, key, code, modifiers }: KeyInput): void {
    const foreign = !isAscii(key);
    if (down && foreign && !(modifiers & CONTROL)) return void this.type(key);
    this.#hold(modifiers);
    // In a shortcut, a letter of another alphabet stands for the Latin one on its key.
    if (down) this.#tap(foreign ? code.replace(/^Key/, '').toLowerCase() : key);
  }

  type(text: string): void {
    if (isAscii(text)) return void this.#spell(text);
    this.#outbox = this.#outbox.then(async () => {
      await new Promise((resolve) => setTimeout(resolve, this.#lastInput + CROSSING_MS - performance.now()));
      const inserted = new Promise<boolean>((resolve) => {
        this.#onInserted = resolve;
      });
      this.#line.send({ type: 'text', text });
      // No page has the focus: the person is typing into Chrome itself.
      if ((await within(INSERT_MS, inserted)) === false) this.#spell(text);
    });
  }

  inserted(delivered: boolean): void {
    this.#onInserted?.(delivered);
  }

  paste(text: string): void {
    this.#rfb?.clipboardPasteFrom(text);
    this.#hold(CONTROL);
    this.#tap('v');
    this.#hold(0);
  }

  flush(): Promise<void> {
    return this.#outbox;
  }

  close(): void {
    this.#closed = true;
    this.#rfb?.disconnect();
  }

  async #connect(): Promise<void> {
    const { default: Rfb } = await import('@novnc/novnc');
    if (this.#closed) return;
    const rfb = new Rfb(this.#holder, this.#orderedSocket());
    this.#rfb = Object.assign(rfb, { scaleViewport: true, focusOnClick: false, background: 'none', qualityLevel: 8 });
    rfb.addEventListener('connect', () => {
      const canvas = this.#holder.querySelector('canvas');
      if (canvas) this.#onPicture(canvas);
    });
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
      this.#outbox = this.#outbox.then(() => {
        if (bytes[0] === RFB_KEY || bytes[0] === RFB_POINTER) this.#lastInput = performance.now();
        if (socket.readyState === WebSocket.OPEN) send(bytes);
      });
    };
    return socket;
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
