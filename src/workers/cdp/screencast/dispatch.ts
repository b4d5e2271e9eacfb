import type { Protocol } from 'devtools-protocol';
import type { KeyInput, PageInput } from '../../../core/viewer-message.ts';
import type { Session } from '../session.ts';
import type { Size } from './camera.ts';

const MOUSE_EVENTS = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' } as const;
const ALT = 1;
const CONTROL_OR_META = 6;
const SHIFT = 8;
/** On macOS these come from the menu bar, which CDP's keys do not reach. */
const EDITS = new Map([
  ['a', 'selectAll'],
  ['c', 'copy'],
  ['x', 'cut'],
  ['y', 'redo'],
  ['z', 'undo'],
]);

/** Sends one piece of a person's input to a page, as trusted input. */
export function dispatch(session: Session, input: PageInput, { width, height }: Size): Promise<unknown> {
  if (input.type === 'text') return session.send('Input.insertText', { text: input.text });
  if (input.type === 'key') return session.send('Input.dispatchKeyEvent', keyEvent(input));
  const at = { x: input.x * width, y: input.y * height, modifiers: input.modifiers };
  if (input.type === 'wheel') {
    return session.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, deltaX: input.dx, deltaY: input.dy });
  }
  const { action, button, buttons, clicks: clickCount } = input;
  return session.send('Input.dispatchMouseEvent', { type: MOUSE_EVENTS[action], ...at, button, buttons, clickCount });
}

function keyEvent({ down, key, code, keyCode, modifiers }: KeyInput): Protocol.Input.DispatchKeyEventRequest {
  const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode };
  if (!down) return { type: 'keyUp', ...event };
  if (modifiers & CONTROL_OR_META) {
    const edit = EDITS.get(key.toLowerCase());
    const command = modifiers & SHIFT ? edit === 'undo' && 'redo' : edit;
    return { type: 'rawKeyDown', ...event, commands: command ? [command] : [] };
  }
  const text = key === 'Enter' ? '\r' : key;
  return [...text].length === 1 && !(modifiers & ALT)
    ? { type: 'keyDown', ...event, text }
    : { type: 'rawKeyDown', ...event };
}
