import type { Protocol } from 'devtools-protocol';
import { pastes } from '../../../../core/guards/tenancy.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { KeyInput, PageInput } from '../../../../core/viewer/message.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { ViewerTabSession } from './viewer-tab-session.ts';

const MAX_WAITING = 2000;
/** How long to wait for Chrome to confirm an event. It never does while the page is in a loop. */
const CONFIRM_MS = 2000;
const NO_PICTURE = { width: 0, height: 0 };
const ALT = 1;
const CONTROL_OR_META = 6;
const SHIFT = 8;
/** On macOS these shortcuts belong to the menu bar, which CDP's keys do not reach, so they are sent as commands. */
const EDITS = new Map([
  ['a', 'selectAll'],
  ['c', 'copy'],
  ['x', 'cut'],
  ['y', 'redo'],
  ['z', 'undo'],
]);

const queues = new WeakMap<Tab, InputQueue>();

/** Sends the person's input to one tab in order. Without a queue, Chrome lets a key overtake the click before it. */
export class InputQueue {
  readonly #queue: { tabSession: ViewerTabSession; input: PageInput; size: Size }[] = [];
  #confirmed?: Promise<unknown>;
  #lastType?: PageInput['type'];
  #draining?: Promise<void>;

  /** The queue belongs to the tab, so that the order holds when a viewer changes its kind of screen. */
  static of(tab: Tab): InputQueue {
    const queue = queues.get(tab) ?? new InputQueue();
    queues.set(tab, queue);
    return queue;
  }

  /** `size` is that of the picture, on which a pointer's place is given. */
  push(tabSession: ViewerTabSession, input: PageInput, size: Size = NO_PICTURE): void {
    const last = this.#queue.length > 1 ? this.#queue.at(-1) : undefined;
    const merged = last?.tabSession === tabSession ? merge(last.input, input) : undefined;
    if (last && merged) last.input = merged;
    else if (this.#queue.length < MAX_WAITING && this.#queue.push({ tabSession, input, size }) === 1)
      this.#draining = this.#drain();
  }

  /** Settles once the page has handled all the input so far, or cannot. */
  async drained(): Promise<void> {
    await this.#draining;
    await this.#confirmed;
  }

  async #drain(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      // Keys keep their order among themselves, so typing need not wait for each.
      // So do touches, and one that waited for the last could turn a tap into a long press.
      const { type } = next.input;
      const inStream = type === 'key' || type === 'touch';
      if (!inStream || type !== this.#lastType) await this.#confirmed;
      // Chrome may drop or misplace a press that arrives while the page is being resized.
      if ('x' in next.input || type === 'touch') await next.tabSession.redrawn;
      const sent = next.tabSession.tab
        .interruptible(dispatch(next.tabSession, next.input, next.size))
        .catch(ignoreInterrupted);
      this.#confirmed = withTimeout(CONFIRM_MS, sent);
      this.#lastType = type;
      this.#queue.shift();
    }
  }
}

/** Merges two moves or two turns of the wheel, which can arrive faster than a page handles them. */
function merge(earlier: PageInput, later: PageInput): PageInput | undefined {
  if (earlier.type === 'wheel' && later.type === 'wheel') {
    return { ...later, dx: earlier.dx + later.dx, dy: earlier.dy + later.dy };
  }
  const isMove = (input: PageInput) => 'action' in input && input.action === 'move';
  return earlier.type === later.type && isMove(earlier) && isMove(later) ? later : undefined;
}

/** Sends one piece of a person's input to a page, as trusted input. */
async function dispatch(tabSession: ViewerTabSession, input: PageInput, size: Size): Promise<unknown> {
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
    case 'pinch':
      return pointer.pinch(input, size);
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
