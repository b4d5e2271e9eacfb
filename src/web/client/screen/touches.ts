import type { Point } from '../../../core/viewer/screen.ts';
import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { placeOn } from './screen.ts';

const MAX_PINCH = 5;
const ACTIONS = ['start', 'move', 'end', 'cancel'] as const;

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** Passes one finger on to the page. Two fingers enlarge the picture here, and the page follows when they lift. */
export class Touches {
  /** How many pinches have been sent. */
  pinches = 0;
  readonly #onPinched: () => void;
  readonly #canvas: HTMLCanvasElement;
  readonly #socket: ReconnectingSocket;
  /** The pinch under way: where its middle began, how far apart the fingers were then, and its scale now. */
  #pinch?: Point & { span: number; scale: number };
  /** A second finger has been down, so the rest of this gesture is not for the page. */
  #pinched = false;

  constructor(canvas: HTMLCanvasElement, socket: ReconnectingSocket, onPinched: () => void) {
    this.#onPinched = onPinched;
    this.#canvas = canvas;
    this.#socket = socket;
    for (const action of ACTIONS)
      canvas.addEventListener(`touch${action}`, (event) => this.#onTouch(action, event), { passive: false });
  }

  /** Ends the enlargement here once a frame shows the page's own zoom. */
  onFrame(pinches?: number): void {
    if (!this.#pinch && pinches === this.pinches) this.#canvas.style.scale = '';
  }

  #onTouch(action: (typeof ACTIONS)[number], event: TouchEvent): void {
    event.preventDefault();
    const { targetTouches, changedTouches, timeStamp: time } = event;
    const [first, second] = targetTouches;
    if (first && second) {
      if (!this.#pinched) this.#socket.send({ type: 'touch', action: 'cancel', touches: [], time });
      this.#pinched = true;
      this.#followPinch(first, second);
    } else if (this.#pinched) {
      this.#endPinch();
      this.#pinched = first !== undefined;
    } else {
      const touches =
        action === 'cancel' ? [] : [...changedTouches].map((touch) => ({ id: 0, ...placeOn(this.#canvas, touch) }));
      this.#socket.send({ type: 'touch', action, touches, time });
    }
  }

  #followPinch(first: Touch, second: Touch): void {
    const { style } = this.#canvas;
    const span = Math.max(1, Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY));
    if (!this.#pinch) {
      const [one, other] = [placeOn(this.#canvas, first), placeOn(this.#canvas, second)];
      this.#pinch = { x: clamp((one.x + other.x) / 2, 0, 1), y: clamp((one.y + other.y) / 2, 0, 1), span, scale: 1 };
    }
    const pinch = this.#pinch;
    pinch.scale = clamp(span / pinch.span, 1 / MAX_PINCH, MAX_PINCH);
    Object.assign(style, { transformOrigin: `${pinch.x * 100}% ${pinch.y * 100}%`, scale: pinch.scale });
  }

  #endPinch(): void {
    if (!this.#pinch) return;
    const { x, y, scale } = this.#pinch;
    this.#pinch = undefined;
    this.#socket.send({ type: 'pinch', x, y, scale });
    this.pinches++;
    this.#onPinched();
  }
}
