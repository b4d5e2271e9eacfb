import type { ScreenKind, ViewerUpdate } from '../../core/viewer/screen.ts';
import { onResize, TOUCH } from './device.ts';
import { element, write } from './dom.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';
import { captureKeys } from './screen/keyboard.ts';
import { ScreencastScreen } from './screen/screencast-screen.ts';
import { VncScreen } from './screen/vnc-screen.ts';

/** The part of the page that shows the browser, or says why it cannot. */
export class ScreenArea {
  screen?: ScreencastScreen | VncScreen;
  readonly #socket: ReconnectingSocket;
  readonly #area = element('area', HTMLElement);
  readonly #browser = element('browser', HTMLElement);
  readonly #plainKeys = element('keys', HTMLTextAreaElement);
  /** A phone's keyboard learns the words that are typed anywhere but in a password field. */
  readonly #secretKeys = element('secret-keys', HTMLInputElement);
  #keys: HTMLTextAreaElement | HTMLInputElement = this.#plainKeys;
  #askedFor = '';
  /** The fingers and mouse buttons that are down in the picture. */
  readonly #pressed = new Set<number>();

  constructor(socket: ReconnectingSocket) {
    this.#socket = socket;
    for (const field of [this.#plainKeys, this.#secretKeys]) captureKeys(field, () => this.screen);
    this.#browser.addEventListener('focus', () => this.focus());
    this.#browser.addEventListener('pointerdown', this.#onPointerDown, true);
    for (const name of ['pointerup', 'pointercancel'] as const) addEventListener(name, this.#onPointerUp, true);
    onResize(this.#area, () => this.#fit());
    // A phone's keyboard stays down until the page has a field for it.
    if (TOUCH) this.#plainKeys.inputMode = this.#secretKeys.inputMode = 'none';
    element('keyboard', HTMLElement).addEventListener('click', () => this.#showKeyboard('text'));
  }

  use(kind: ScreenKind | undefined): void {
    if (kind === 'window') {
      this.use(undefined);
      this.showMessage('Use the Chrome window', 'It is open on your desktop. Come back here when you have finished.');
      return;
    }
    if (kind === this.screen?.kind) return;
    const changes = kind && this.screen;
    this.screen?.close();
    const Kind = kind && { vnc: VncScreen, screencast: ScreencastScreen }[kind];
    this.screen = Kind && new Kind(this.#browser, this.#socket, this.#showPicture);
    this.#askedFor = '';
    this.#pressed.clear();
    this.#fit();
    this.showMessage('Opening the browser…');
    // The person may be typing, and a hidden field would lose the focus.
    if (changes) this.#area.dataset.showing = 'change';
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'editing' && TOUCH) this.#suitKeyboard(update.inputMode, update.secret);
    this.screen?.onUpdate(update);
  }

  /** Shows a message in place of the picture, until the next frame arrives. */
  showMessage(title: string, detail = ''): void {
    this.#area.dataset.showing = 'message';
    write('message-title', title);
    write('message-detail', detail);
  }

  /** Shows a message that stays until `showTab`, even if a late frame of the closed tab arrives. */
  showNoTab(title: string, detail: string): void {
    this.showMessage(title, detail);
    this.#area.dataset.showing = 'no-tab';
  }

  showTab(): void {
    if (this.#area.dataset.showing !== 'no-tab') return;
    this.#area.dataset.showing = 'picture';
    if (document.activeElement === document.body) this.focus();
  }

  focus(): void {
    this.#keys.focus({ preventScroll: true });
  }

  #suitKeyboard(inputMode: string, secret: boolean): void {
    const before = this.#keys;
    this.#keys = secret ? this.#secretKeys : this.#plainKeys;
    const differs = before !== this.#keys || inputMode !== before.inputMode;
    if (differs && document.activeElement === before) this.#showKeyboard(inputMode);
  }

  /** A phone reads a field's input mode only when the field gets the focus. */
  #showKeyboard(inputMode: string): void {
    this.#keys.blur();
    this.#keys.inputMode = inputMode;
    this.focus();
  }

  #fit(): void {
    // A resize between a press and its release would cancel the click, or move it.
    if (this.#pressed.size > 0) return;
    const size = this.screen?.sizeFor(this.#area.getBoundingClientRect());
    if (!size || JSON.stringify(size) === this.#askedFor) return;
    this.#askedFor = JSON.stringify(size);
    this.#socket.send({ type: 'fit', ...size });
  }

  readonly #onPointerDown = ({ clientX, clientY, pointerId }: PointerEvent): void => {
    this.#pressed.add(pointerId);
    const keys = this.#keys;
    // Blurring commits a half-composed word before the click moves the page's focus.
    if (keys.value.trim()) keys.blur();
    // The hidden field follows the click, because an input method shows its candidates beside it.
    const { x, y } = this.#browser.getBoundingClientRect();
    if (!TOUCH) Object.assign(keys.style, { left: `${clientX - x}px`, top: `${clientY - y}px` });
    this.focus();
  };

  readonly #onPointerUp = ({ pointerId }: PointerEvent): void => {
    // The release reaches the page by the mouse or touch event that follows this one.
    if (this.#pressed.delete(pointerId)) setTimeout(() => this.#fit());
  };

  readonly #showPicture = (): void => {
    if (!['message', 'change'].includes(this.#area.dataset.showing ?? '')) return;
    this.#area.dataset.showing = 'picture';
    if (document.activeElement === document.body) this.focus();
  };
}
