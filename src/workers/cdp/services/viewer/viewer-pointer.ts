import type { Protocol } from 'devtools-protocol';
import type { PageInput } from '../../../../core/viewer/message.ts';
import type { Point, Size } from '../../../../core/viewer/screen.ts';
import { ignoreClosed, ignoreRefused } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';

type Input<Type> = Extract<PageInput, { type: Type }>;

const MOUSE_EVENTS = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' } as const;
const TOUCH_EVENTS = { start: 'touchStart', move: 'touchMove', end: 'touchEnd', cancel: 'touchCancel' } as const;
/** In pixels a second, which makes a pinch take a frame or two. */
const PINCH_SPEED = 10_000;

/** The person's mouse and fingers in one tab. */
export class ViewerPointer {
  readonly #session: Session;
  /** The drag in progress. It is intercepted because Chrome would follow the display's pointer, not CDP's. */
  #dragData?: Protocol.Input.DragData;
  #entered = false;
  #releasedAt?: Point;
  #interceptsDrags = false;
  /** How far our clock is ahead of the viewer's. */
  #clockGap = 0;

  constructor(session: Session) {
    this.#session = session;
    session.on('Input.dragIntercepted', ({ data }) => {
      this.#dragData = data;
      this.#entered = false;
      // Chrome can report a quick drag only after the button has been released.
      if (this.#releasedAt) this.#drag(data, this.#releasedAt, true).catch(ignoreClosed);
    });
  }

  point(input: Input<'pointer'>, size: Size): Promise<unknown> {
    const { action, button, buttons, clicks: clickCount, modifiers } = input;
    const at = { ...scaled(input, size), modifiers };
    // A viewer of the display sends no pointer events, and its drags must stay Chrome's own.
    if (!this.#interceptsDrags) this.#session.post('Input.setInterceptDrags', { enabled: true });
    this.#interceptsDrags = true;
    if (action !== 'move') this.#releasedAt = action === 'up' ? at : undefined;
    if (this.#dragData) return this.#drag(this.#dragData, at, action !== 'move' || buttons === 0);
    const type = MOUSE_EVENTS[action];
    return this.#session.send('Input.dispatchMouseEvent', { type, ...at, button, buttons, clickCount });
  }

  wheel(input: Input<'wheel'>, size: Size): Promise<unknown> {
    const { dx: deltaX, dy: deltaY, modifiers } = input;
    const event = { type: 'mouseWheel', ...scaled(input, size), modifiers, deltaX, deltaY } as const;
    return this.#session.send('Input.dispatchMouseEvent', event);
  }

  /** Passes on the viewer's own times, because Chrome tells taps, scrolls and flings apart by them. */
  touch({ action, touches, time }: Input<'touch'>, size: Size): Promise<unknown> {
    const touchPoints = touches.map((touch) => ({ ...scaled(touch, size), id: touch.id }));
    if (action === 'start' && touches.length === 1) this.#clockGap = Date.now() - time;
    const timestamp = Math.min(time + this.#clockGap, Date.now()) / 1000;
    return this.#session.send('Input.dispatchTouchEvent', { type: TOUCH_EVENTS[action], touchPoints, timestamp });
  }

  /**
   * Zooms about a point in one go. Chrome scales each touch by the page's zoom of that moment, which no frame has shown
   * yet, so two real fingers would drift. A touchpad's pinch also has no threshold to pass first.
   */
  pinch(input: Input<'pinch'>, size: Size): Promise<unknown> {
    // Unlike other input, a pinch's place is not divided by the scale at which the page is drawn.
    const { scale = 1 } = this.#session.emulatedScreen ?? {};
    const at = scaled(input, { width: size.width / scale, height: size.height / scale });
    const gesture = { scaleFactor: input.scale, relativeSpeed: PINCH_SPEED, gestureSourceType: 'mouse' } as const;
    return this.#session.send('Input.synthesizePinchGesture', { ...at, ...gesture }).catch(ignoreRefused);
  }

  async #drag(data: Protocol.Input.DragData, at: Point, released: boolean): Promise<void> {
    const send = (type: 'dragEnter' | 'dragOver' | 'drop') =>
      this.#session.send('Input.dispatchDragEvent', { type, ...at, data });
    if (released) this.#dragData = undefined;
    if (!this.#entered) await send('dragEnter');
    this.#entered = true;
    await send('dragOver');
    if (released) await send('drop');
  }
}

export function scaled({ x, y }: Point, { width, height }: Size): Point {
  return { x: x * width, y: y * height };
}
