import type { Point } from '../agent/act/hit.ts';
import type { Hand } from './hand.ts';

type Button = 'left' | 'right';

const BITS = { left: 1, right: 2 };

export function moveMouse(hand: Hand, point: Point, modifiers = 0, held?: Button): Promise<unknown> {
  const pressed = held && { button: held, buttons: BITS[held], force: 0.5 };
  return hand.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point, modifiers, ...pressed });
}

export function pressMouse(hand: Hand, point: Point, button: Button, modifiers = 0, clickCount = 1): Promise<unknown> {
  hand.commit();
  const pressed = { button, buttons: BITS[button], force: 0.5, clickCount };
  return hand.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...point, modifiers, ...pressed });
}

export function releaseMouse(
  hand: Hand,
  point: Point,
  button: Button,
  modifiers = 0,
  clickCount = 1,
): Promise<unknown> {
  return hand.send('Input.dispatchMouseEvent', {
    type: 'mouseReleased',
    ...point,
    modifiers,
    button,
    buttons: 0,
    clickCount,
  });
}
