import type { ScreenKind } from '../../core/screen.ts';
import { CastScreen } from './cast-screen.ts';
import { element, write } from './dom.ts';
import { captureKeys } from './keyboard.ts';
import type { Line } from './line.ts';
import type { OnPicture } from './screen.ts';
import { VncScreen } from './vnc-screen.ts';

/** The part of the page that shows the browser, or says why it cannot. */
export class Stage {
  screen?: CastScreen | VncScreen;
  readonly #line: Line;
  readonly #stage = element('stage', HTMLElement);
  readonly #browser = element('browser', HTMLElement);
  readonly #keys = element('keys', HTMLTextAreaElement);

  constructor(line: Line) {
    this.#line = line;
    captureKeys(this.#keys, () => this.screen);
    for (const event of ['pointerdown', 'focus']) this.#browser.addEventListener(event, () => this.focus());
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
    this.say('Opening the browser…');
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

  readonly #showPicture: OnPicture = ({ width, height }) => {
    this.#stage.style.setProperty('--width', `${width}`);
    this.#stage.style.setProperty('--height', `${height}`);
    if (this.#stage.dataset.showing !== 'words') return;
    this.#stage.dataset.showing = 'picture';
    if (document.activeElement === document.body) this.focus();
  };
}
