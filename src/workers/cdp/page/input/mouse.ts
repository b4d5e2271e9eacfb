import type { Point } from '../../../../core/viewer/screen.ts';
import type { StepInput } from './step-input.ts';

type Button = 'left' | 'right';

const BITS = { left: 1, right: 2 };

export function moveMouse(input: StepInput, point: Point, modifiers = 0, held?: Button): Promise<unknown> {
  const pressed = held && { button: held, buttons: BITS[held], force: 0.5 };
  return input.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point, modifiers, ...pressed });
}

export function pressMouse(input: StepInput, point: Point, button: Button, modifiers = 0, clickCount = 1) {
  input.commit();
  const pressed = { button, buttons: BITS[button], force: 0.5, clickCount };
  return input.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...point, modifiers, ...pressed });
}

export function releaseMouse(input: StepInput, point: Point, button: Button, modifiers = 0, clickCount = 1) {
  const released = { button, buttons: 0, clickCount };
  return input.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...point, modifiers, ...released });
}
