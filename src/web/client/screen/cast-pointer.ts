import type { ReconnectingSocket } from '../reconnecting-socket.ts';
import { modifiersOf, placeOn } from './screen.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
/** The same buttons, in the order of their bits in `MouseEvent.buttons`. */
const HELD = ['left', 'right', 'middle', 'back', 'forward'] as const;
/** Pixels for a wheel that counts in pixels, lines or pages. */
const WHEEL_UNITS = [1, 40, 800];
const ACTIVE = { passive: false };

export function passMouse(canvas: HTMLCanvasElement, line: ReconnectingSocket): void {
  const placeOf = (event: MouseEvent) => ({ ...placeOn(canvas, event), modifiers: modifiersOf(event) });
  const pass = (action: 'move' | 'down' | 'up') => (event: MouseEvent) => {
    event.preventDefault();
    const { buttons, detail } = event;
    const button = action === 'move' ? HELD.find((_, bit) => buttons & (1 << bit)) : BUTTONS[event.button];
    const clicks = action === 'move' ? 0 : Math.min(Math.max(detail, 1), 3);
    line.send({ type: 'pointer', action, ...placeOf(event), button: button ?? 'none', buttons, clicks });
  };
  const scroll = (event: WheelEvent) => {
    event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode] ?? 1;
    line.send({ type: 'wheel', ...placeOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  // A drag goes on when it leaves the picture.
  canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
  canvas.addEventListener('mousemove', pass('move'));
  canvas.addEventListener('mousedown', pass('down'));
  canvas.addEventListener('mouseup', pass('up'));
  canvas.addEventListener('wheel', scroll, ACTIVE);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}

export function passTouches(canvas: HTMLCanvasElement, line: ReconnectingSocket): void {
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
      line.send({ type: 'touch', action, touches, time: event.timeStamp });
    };
    canvas.addEventListener(`touch${action}`, pass, ACTIVE);
  }
}
