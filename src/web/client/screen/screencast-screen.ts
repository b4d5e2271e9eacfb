import type { PageInput } from '../../../core/viewer/message.ts';
import type { ViewerUpdate } from '../../../core/viewer/screen.ts';
import { screenFor } from '../device.ts';
import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { modifiersOf, placeOn, type Screen } from './screen.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
/** The same buttons, in the order of their bits in `MouseEvent.buttons`. */
const HELD = ['left', 'right', 'middle', 'back', 'forward'] as const;
/** Pixels for a wheel that counts in pixels, lines or pages. */
const WHEEL_UNITS = [1, 40, 800];

/** Shows one tab by painting the frames of a CDP screencast. */
export class ScreencastScreen implements Screen {
  readonly kind = 'screencast';
  readonly sizeFor = screenFor;
  readonly #canvas = document.createElement('canvas');
  readonly #socket: ReconnectingSocket;
  readonly #onPicture: () => void;

  constructor(holder: HTMLElement, socket: ReconnectingSocket, onPicture: () => void) {
    this.#socket = socket;
    this.#onPicture = onPicture;
    this.#canvas.className = 'cast';
    holder.append(this.#canvas);
    forwardMouse(this.#canvas, socket);
    forwardTouches(this.#canvas, socket);
  }

  async paint(jpeg: Blob): Promise<void> {
    try {
      const picture = await createImageBitmap(jpeg);
      const { width, height } = picture;
      const canvas = this.#canvas;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      if (canvas.isConnected) this.#onPicture();
    } finally {
      this.#socket.send({ type: 'painted' });
    }
  }

  send(input: PageInput): void {
    this.#socket.send(input);
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'cursor') this.#canvas.style.cursor = update.cursor;
  }

  async flush(): Promise<void> {}

  close(): void {
    this.#canvas.remove();
  }
}

function forwardMouse(canvas: HTMLCanvasElement, socket: ReconnectingSocket): void {
  const placeOf = (event: MouseEvent) => ({ ...placeOn(canvas, event), modifiers: modifiersOf(event) });
  const pass = (action: 'move' | 'down' | 'up') => (event: MouseEvent) => {
    event.preventDefault();
    const { buttons, detail } = event;
    const button = action === 'move' ? HELD.find((_, bit) => buttons & (1 << bit)) : BUTTONS[event.button];
    const clicks = action === 'move' ? 0 : Math.min(Math.max(detail, 1), 3);
    socket.send({ type: 'pointer', action, ...placeOf(event), button: button ?? 'none', buttons, clicks });
  };
  const scroll = (event: WheelEvent) => {
    event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode] ?? 1;
    socket.send({ type: 'wheel', ...placeOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  // A drag goes on when it leaves the picture.
  canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
  canvas.addEventListener('mousemove', pass('move'));
  canvas.addEventListener('mousedown', pass('down'));
  canvas.addEventListener('mouseup', pass('up'));
  canvas.addEventListener('wheel', scroll, { passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}

function forwardTouches(canvas: HTMLCanvasElement, socket: ReconnectingSocket): void {
  /** A device may number its touches as it likes, and Chrome wants small numbers. */
  let fingers: number[] = [];
  for (const action of ['start', 'move', 'end', 'cancel'] as const) {
    const pass = (event: TouchEvent) => {
      event.preventDefault();
      const listed = { start: event.targetTouches, move: event.targetTouches, end: event.changedTouches, cancel: [] };
      const touches = [...listed[action]].map((touch) => {
        if (!fingers.includes(touch.identifier)) fingers.push(touch.identifier);
        return { id: fingers.indexOf(touch.identifier) % 16, ...placeOn(canvas, touch) };
      });
      if (event.targetTouches.length === 0) fingers = [];
      socket.send({ type: 'touch', action, touches, time: event.timeStamp });
    };
    canvas.addEventListener(`touch${action}`, pass, { passive: false });
  }
}
