import type Rfb from '@novnc/novnc';
import type { KeyInput, PageInput, ViewerMessage } from '../../../core/viewer/message.ts';
import type { ViewerUpdate } from '../../../core/viewer/screen.ts';
import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { DisplayKeyboard, isAscii, isShortcut, latinOf } from './display-keyboard.ts';
import { CONTROL } from './keysyms.ts';

const FETCH_MS = 300;
const COPY_MS = 2000;
/** The bits of an RFB pointer event for the left, middle and right buttons. The others are the wheel. */
const BUTTONS = 0b111;
/** After one of these keys in Chrome's own interface, the page may have the focus again. */
const LEAVES_CHROME = ['Enter', 'Escape', 'Tab'];

type Answer = Extract<ViewerUpdate, { type: 'focusFound' | 'keysDelivered' | 'pasteOffered' }>;

/**
 * Sends the person's input in order, by two routes. Keys for the page go to the shown tab by CDP, so that no other page
 * can get them. The pointer, and keys for Chrome's own interface, go to the display by VNC. Before input changes route,
 * it waits until the worker has seen the earlier input arrive.
 */
export class VncInput {
  readonly #socket: ReconnectingSocket;
  #display?: { rfb: Rfb; keyboard: DisplayKeyboard };
  #outbox: Promise<void>;
  #start?: () => void;
  #onAnswer?: (answer?: Answer) => void;
  /** Whether the page has the focus. It is unknown after anything that may have moved it. */
  #inPage?: boolean;
  #focusMoves = 0;
  #undelivered = false;
  /** The keys that the page has seen go down, by their codes. */
  readonly #downInPage = new Map<string, KeyInput>();
  #modifiers = 0;
  #buttons = 0;
  #copiedAt = -Infinity;
  #mayYield = false;
  /** The viewer has left the display, so all that is still to be sent goes to the shown tab. */
  #left = false;

  constructor(socket: ReconnectingSocket) {
    this.#socket = socket;
    this.#outbox = new Promise((resolve) => (this.#start = resolve));
  }

  /** Whether the person has just copied something in one of Chrome's own fields. */
  get justCopied(): boolean {
    return performance.now() - this.#copiedAt < COPY_MS;
  }

  /** Input waits for the first connection. */
  connect(rfb: Rfb): void {
    this.#display = { rfb, keyboard: new DisplayKeyboard(rfb) };
    rfb.addEventListener('disconnect', () => (this.#display = undefined));
    this.#start?.();
  }

  send(input: PageInput): void {
    if (input.type === 'key') this.#queue(() => this.#key(input));
    else if (input.type === 'text' || input.type === 'paste') this.#queue(() => this.#insert(input));
  }

  /** Queues a pointer event of noVNC's, which `send` passes to the display. */
  point(mask: number, send: () => void): void {
    this.#queue(async () => {
      const pressed = mask & ~this.#buttons;
      this.#buttons = mask;
      if (pressed) await this.#awaitKeys();
      if (this.#left) return;
      if (pressed) this.#display?.keyboard.setModifiers(this.#modifiers);
      if (pressed & BUTTONS) {
        this.#inPage = undefined;
        this.#socket.send({ type: 'press' });
      }
      send();
    });
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'focusMoved') this.#onFocusMoved();
    else if (update.type === 'displayWanted') this.#yieldSoon();
    else if (update.type === 'focusFound' || update.type === 'keysDelivered' || update.type === 'pasteOffered')
      this.#onAnswer?.(update);
  }

  flush(): Promise<void> {
    return this.#outbox;
  }

  leave(): void {
    this.#left = true;
    this.#start?.();
    this.#onAnswer?.();
  }

  async #key(input: KeyInput): Promise<void> {
    const { down, key, code, modifiers } = input;
    this.#modifiers = modifiers;
    this.#display?.keyboard.keepModifiers(modifiers);
    // A key by CDP makes a page believe that it has the focus, so none may follow once the focus has left it.
    if (!down) return this.#downInPage.delete(code) && (await this.#isInPage()) ? this.#toPage(input) : undefined;
    const shortcut = isShortcut(input);
    if (shortcut) {
      for (const held of this.#downInPage.values()) if (this.#inPage) this.#toPage({ ...held, down: false });
      this.#downInPage.clear();
      await this.#awaitKeys();
    }
    if (this.#left || (!shortcut && (await this.#isInPage()))) {
      this.#downInPage.set(code, input);
      return this.#toPage(input);
    }
    if (!isAscii(key) && !(modifiers & CONTROL)) return this.#insert({ type: 'text', text: key });
    if (modifiers & CONTROL && /^[cx]$/.test(latinOf(input))) this.#copiedAt = performance.now();
    this.#display?.keyboard.tap(latinOf(input), modifiers);
    if (shortcut || LEAVES_CHROME.includes(key)) this.#inPage = undefined;
  }

  async #insert(input: Extract<PageInput, { type: 'text' | 'paste' }>): Promise<void> {
    const { type, text } = input;
    // Text for Chrome's own fields may pass through its clipboard, so an old answer is not good enough.
    if (!this.#inPage) this.#inPage = undefined;
    if (await this.#isInPage()) return this.#toPage(input);
    if (type === 'text' && isAscii(text)) for (const character of text) this.#display?.keyboard.tap(character);
    else await this.#pasteIntoChrome(text);
  }

  async #pasteIntoChrome(text: string): Promise<void> {
    const answer = await this.#ask({ type: 'offerPaste', text });
    if (answer?.type !== 'pasteOffered') return;
    if (!answer.onClipboard) this.#display?.rfb.clipboardPasteFrom(text);
    this.#display?.keyboard.tap('v', CONTROL);
    this.#display?.keyboard.setModifiers(0);
    // Chrome reads the clipboard only when it handles the keys, and the next text must not replace it before that.
    await new Promise((resolve) => setTimeout(resolve, FETCH_MS));
  }

  /** Gives way to a screencast, unless the person is dragging or is in Chrome's own interface. The worker asks again. */
  #yieldSoon(): void {
    if (this.#mayYield) return;
    this.#mayYield = true;
    this.#queue(async () => {
      if (!this.#inPage) this.#inPage = undefined;
      const free = !(this.#buttons & BUTTONS) && (await this.#isInPage());
      this.#mayYield = false;
      if (!free || this.#left) return;
      this.#left = true;
      this.#socket.send({ type: 'wholeWindow', on: false });
    });
  }

  #onFocusMoved(): void {
    this.#focusMoves++;
    this.#inPage = undefined;
  }

  async #isInPage(): Promise<boolean> {
    if (this.#inPage !== undefined) return this.#left || this.#inPage;
    await this.#awaitKeys();
    if (this.#left) return true;
    const moves = this.#focusMoves;
    const answer = await this.#ask({ type: 'findFocus', marked: !!this.#display?.keyboard.mark() });
    const inPage = answer?.type !== 'focusFound' || answer.inPage;
    if (moves === this.#focusMoves) this.#inPage = inPage;
    return inPage;
  }

  #toPage(input: PageInput): void {
    this.#undelivered = true;
    this.#socket.send(input);
  }

  async #awaitKeys(): Promise<void> {
    if (!this.#undelivered) return;
    this.#undelivered = false;
    await this.#ask({ type: 'awaitKeys' });
  }

  /** The outbox waits for each answer, so only one question is ever open. */
  async #ask(question: ViewerMessage): Promise<Answer | undefined> {
    if (this.#left) return undefined;
    this.#socket.send(question);
    return new Promise((resolve) => (this.#onAnswer = resolve));
  }

  #queue(step: () => Promise<void>): void {
    this.#outbox = this.#outbox.then(step).catch(reportError);
  }
}
