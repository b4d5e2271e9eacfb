import type { KeyInput } from '../../core/viewer-message.ts';
import type { Line } from './line.ts';
import { modifiersOf, type OnPicture, type Screen } from './screen.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
/** The same buttons, in the order of their bits in `MouseEvent.buttons`. */
const HELD = ['left', 'right', 'middle', 'back', 'forward'] as const;
/** Pixels for a wheel that counts in pixels, lines or pages. */
const WHEEL_UNITS = [1, 40, 800];

/** One tab, as frames of a CDP screencast. */
export class CastScreen implements Screen {
  readonly kind = 'screencast';
  readonly #canvas = document.createElement('canvas');
  readonly #open = new AbortController();
  readonly #line: Line;
  readonly #onPicture: OnPicture;

  constructor(holder: HTMLElement, line: Line, onPicture: OnPicture) {
    this.#line = line;
    this.#onPicture = onPicture;
    this.#canvas.className = 'cast';
    holder.append(this.#canvas);
    this.#takePointer();
  }

  async paint(jpeg: Blob): Promise<void> {
    try {
      const picture = await createImageBitmap(jpeg);
      const { width, height } = picture;
      const canvas = this.#canvas;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      if (!this.#open.signal.aborted) this.#onPicture({ width, height });
    } finally {
      this.#line.send({ type: 'painted' });
    }
  }

  key(input: KeyInput): void {
    this.#line.send(input);
  }

  type(text: string): void {
    this.#line.send({ type: 'text', text });
  }

  paste(text: string): void {
    this.type(text);
  }

  async flush(): Promise<void> {}

  close(): void {
    this.#open.abort();
    this.#canvas.remove();
  }

  #takePointer(): void {
    const canvas = this.#canvas;
    const options = { signal: this.#open.signal, passive: false };
    const placeOf = (event: MouseEvent) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return { x: (event.clientX - left) / width, y: (event.clientY - top) / height, modifiers: modifiersOf(event) };
    };
    const pass = (action: 'move' | 'down' | 'up') => (event: MouseEvent) => {
      event.preventDefault();
      const { buttons, detail } = event;
      const button = action === 'move' ? HELD.find((_, bit) => buttons & (1 << bit)) : BUTTONS[event.button];
      const clicks = action === 'move' ? 0 : Math.min(Math.max(detail, 1), 3);
      this.#line.send({ type: 'pointer', action, ...placeOf(event), button: button ?? 'none', buttons, clicks });
    };
    const scroll = (event: WheelEvent) => {
      event.preventDefault();
      const unit = WHEEL_UNITS[event.deltaMode] ?? 1;
      this.#line.send({ type: 'wheel', ...placeOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
    };
    // A drag goes on when it leaves the picture.
    canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId), options);
    canvas.addEventListener('mousemove', pass('move'), options);
    canvas.addEventListener('mousedown', pass('down'), options);
    canvas.addEventListener('mouseup', pass('up'), options);
    canvas.addEventListener('wheel', scroll, options);
    canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
  }
}
