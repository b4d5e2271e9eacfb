import type { Protocol } from 'devtools-protocol';
import { pastes } from '../../../../core/guards/tenancy.ts';
import type { KeyInput, PageInput } from '../../../../core/viewer/message.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import type { ViewerTabSession } from './viewer-tab-session.ts';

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
export async function dispatch(tabSession: ViewerTabSession, input: PageInput, size: Size): Promise<unknown> {
  const { session } = tabSession.tab;
  // Awaited for every kind of input, so that none overtakes another.
  const pointer = await tabSession.pointer;
  if (!tabSession.mayReadClipboard && readsClipboard(input)) return;
  switch (input.type) {
    case 'key':
      return session.send('Input.dispatchKeyEvent', keyEvent(input));
    case 'text':
      return session.send('Input.insertText', { text: input.text });
    case 'paste':
      return tabSession.paste(input.text);
    case 'compose': {
      const { text } = input;
      return session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
    case 'pointer':
      return pointer.point(input, size);
    case 'wheel':
      return pointer.wheel(input, size);
    case 'touch':
      return pointer.touch(input, size);
  }
}

/** On Linux the middle button pastes whatever was last selected, in any tab. The person's own paste comes as text. */
function readsClipboard(input: PageInput): boolean {
  return input.type === 'key' ? pastes(input, input.modifiers) : input.type === 'pointer' && input.button === 'middle';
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
