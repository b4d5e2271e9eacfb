import type { ScreenKind } from '../../core/viewer/screen.ts';
import type { ViewerUpdate } from '../../core/viewer/updates.ts';
import { onReshape, TOUCH } from './device.ts';
import { element, write } from './dom.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';
import { CastScreen } from './screen/cast-screen.ts';
import { captureKeys } from './screen/keyboard.ts';
import { VncScreen } from './screen/vnc-screen.ts';

/** The part of the page that shows the browser, or says why it cannot. */
export class Stage {
  screen?: CastScreen | VncScreen;
  readonly #line: ReconnectingSocket;
  readonly #stage = element('stage', HTMLElement);
  readonly #browser = element('browser', HTMLElement);
  readonly #keys = element('keys', HTMLTextAreaElement);
  #askedFor = '';

  constructor(line: ReconnectingSocket) {
    this.#line = line;
    captureKeys(this.#keys, () => this.screen);
    this.#browser.addEventListener('focus', () => this.focus());
    this.#browser.addEventListener('pointerdown', this.#pressed, true);
    onReshape(this.#stage, () => this.#fit());
    // A phone's keyboard stays down until the page has a field for it.
    if (TOUCH) this.#keys.inputMode = 'none';
    element('keyboard', HTMLElement).addEventListener('click', () => this.#bringKeyboard('text'));
  }

  use(kind: ScreenKind | undefined): void {
    if (kind === 'window') {
      this.use(undefined);
      this.say('Use the Chrome window', 'It is open on your desktop. Come back here when you have finished.');
      return;
    }
    if (kind === this.screen?.kind) return;
    this.screen?.close();
    const Kind = kind && { vnc: VncScreen, screencast: CastScreen }[kind];
    this.screen = Kind && new Kind(this.#browser, this.#line, this.#showPicture);
    this.#askedFor = '';
    this.#fit();
    this.say('Opening the browser…');
  }

  hear(news: ViewerUpdate): void {
    if (news.type === 'editing' && TOUCH && news.inputMode !== this.#keys.inputMode) {
      if (document.activeElement === this.#keys) this.#bringKeyboard(news.inputMode);
    }
    this.screen?.hear(news);
  }

  /** Puts words in the picture's place, until the next picture. */
  say(title: string, detail = ''): void {
    this.#stage.dataset.showing = 'words';
    write('words-title', title);
    write('words-detail', detail);
  }

  /** There is no tab to show. A last frame of the old one, still on its way, must not pass for one. */
  vacate(title: string, detail: string): void {
    this.say(title, detail);
    this.#stage.dataset.showing = 'vacant';
  }

  occupy(): void {
    if (this.#stage.dataset.showing === 'vacant') this.#stage.dataset.showing = 'picture';
  }

  focus(): void {
    this.#keys.focus({ preventScroll: true });
  }

  /** A phone looks at the field's mode only as it gets the focus. */
  #bringKeyboard(inputMode: string): void {
    this.#keys.blur();
    this.#keys.inputMode = inputMode;
    this.focus();
  }

  #fit(): void {
    const size = this.screen?.sizeFor(this.#stage.getBoundingClientRect());
    if (!size || JSON.stringify(size) === this.#askedFor) return;
    this.#askedFor = JSON.stringify(size);
    this.#line.send({ type: 'fit', ...size });
  }

  readonly #pressed = ({ clientX, clientY }: PointerEvent): void => {
    const keys = this.#keys;
    // A word that is half composed belongs to the field that is being left.
    if (keys.value.trim()) keys.blur();
    // An input method shows its candidates at the field.
    const { x, y } = this.#browser.getBoundingClientRect();
    if (!TOUCH) Object.assign(keys.style, { left: `${clientX - x}px`, top: `${clientY - y}px` });
    this.focus();
  };

  readonly #showPicture = (): void => {
    if (this.#stage.dataset.showing !== 'words') return;
    this.#stage.dataset.showing = 'picture';
    if (document.activeElement === document.body) this.focus();
  };
}
