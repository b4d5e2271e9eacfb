import type { PageInput } from '../../../core/viewer/message.ts';
import type { PictureLabel, ScreenSize, Size, ViewerUpdate } from '../../../core/viewer/screen.ts';
import { screenFor } from '../device.ts';
import { notify } from '../notice.ts';
import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { modifiersOf, placeOn, type Screen } from './screen.ts';
import { Touches } from './touches.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
/** The same buttons, in the order of their bits in `MouseEvent.buttons`. */
const HELD = ['left', 'right', 'middle', 'back', 'forward'] as const;
/** Pixels for a wheel that counts in pixels, lines or pages. */
const WHEEL_UNITS = [1, 40, 800];

/** Shows one tab by painting the frames of a CDP screencast. */
export class ScreencastScreen implements Screen {
  readonly kind = 'screencast';
  readonly #canvas = document.createElement('canvas');
  readonly #socket: ReconnectingSocket;
  readonly #onPicture: () => void;
  readonly #touches: Touches;
  /** The site that the viewer names, and the width that it has asked for. */
  readonly #expected: Partial<PictureLabel> = {};
  /** The label of the frames that now arrive, and that of the one on the canvas. */
  #arriving?: PictureLabel;
  #drawn?: PictureLabel;

  constructor(holder: HTMLElement, socket: ReconnectingSocket, onPicture: () => void) {
    this.#socket = socket;
    this.#onPicture = onPicture;
    this.#canvas.className = 'cast';
    holder.append(this.#canvas);
    forwardMouse(this.#canvas, socket);
    this.#touches = new Touches(this.#canvas, socket, () => this.#compare());
    holder.addEventListener('pointerdown', this.#explainOutdated);
  }

  async paint(jpeg: Blob): Promise<void> {
    const label = this.#arriving;
    try {
      const picture = await createImageBitmap(jpeg);
      const { width, height } = picture;
      const canvas = this.#canvas;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      this.#drawn = label;
      this.#touches.onFrame(label?.pinches);
      this.#compare();
      if (canvas.isConnected) this.#onPicture();
    } finally {
      this.#socket.send({ type: 'painted' });
    }
  }

  send(input: PageInput): void {
    this.#socket.send(input);
  }

  sizeFor(room: Size): ScreenSize {
    const size = screenFor(room);
    this.#expected.width = size.width;
    this.#compare();
    return size;
  }

  onUpdate(update: ViewerUpdate): void {
    if (update.type === 'picture') this.#arriving = update;
    if (update.type === 'tabs') {
      this.#expected.site = update.shown?.site;
      this.#compare();
    }
    if (update.type === 'cursor') this.#canvas.style.cursor = update.cursor;
  }

  async flush(): Promise<void> {}

  close(): void {
    this.#canvas.parentElement?.removeEventListener('pointerdown', this.#explainOutdated);
    this.#canvas.remove();
  }

  /** A picture of another site, or from before the first resize, is hidden. One of another width or zoom takes no press, since the page's layout has moved on. */
  #compare(): void {
    const [drawn, { site, width }] = [this.#drawn, this.#expected];
    const { dataset } = this.#canvas;
    if (drawn?.width === undefined || drawn.site !== site) dataset.outdated = 'site';
    else if (drawn.width !== width) dataset.outdated = 'width';
    else dataset.outdated = drawn.pinches === this.#touches.pinches ? '' : 'zoom';
  }

  readonly #explainOutdated = (): void => {
    const { outdated } = this.#canvas.dataset;
    if (outdated === 'width' || outdated === 'zoom') notify('The page was taking its new size. Press again.');
  };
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
