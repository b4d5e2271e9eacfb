import type Rfb from '@novnc/novnc';
import { MARKER_KEY } from '../../../core/viewer/limits.ts';
import type { KeyInput } from '../../../core/viewer/message.ts';
import { CONTROL, keysymOf, MODIFIER_KEYS } from './keysyms.ts';

const ALT = 0b0001;
/** With Control, these keys edit the page's text, and Chrome has no other use for them. */
const EDITING = /^([acxyz]|Arrow\w+|Home|End|Backspace|Delete|Enter)$/;

export const isAscii = (text: string) => /^[\n\t -~]*$/.test(text);

/** Whether this key may be one of Chrome's shortcuts, or move the focus out of the page. No such key is text. */
export function isShortcut(input: KeyInput): boolean {
  if (!keysymOf(input.key)) return false;
  if (input.modifiers & ALT || /^(F\d+|Tab|ContextMenu)$/.test(input.key)) return true;
  return (input.modifiers & CONTROL) !== 0 && !EDITING.test(latinOf(input));
}

/** In a shortcut, a letter of another alphabet stands for the Latin one on its key. */
export function latinOf({ key, code }: KeyInput): string {
  return isAscii(key) ? key : code.replace(/^Key/, '').toLowerCase();
}

/** The display's own keyboard, for Chrome's interface. It has little more than ASCII. */
export class DisplayKeyboard {
  readonly #rfb: Rfb;
  #modifiers = 0;
  #unmarked = false;

  constructor(rfb: Rfb) {
    this.#rfb = rfb;
  }

  /** Presses and releases at once, because a key whose release is delayed by the network would auto-repeat. */
  tap(key: string, modifiers = 0): void {
    const keysym = keysymOf(key);
    if (!keysym || key === MARKER_KEY) return;
    this.setModifiers(modifiers);
    this.#rfb.sendKey(keysym, null);
    this.#unmarked = true;
  }

  /** Sends the marker key behind any keys that have gone since the last one, and says whether it did. */
  mark(): boolean {
    if (!this.#unmarked) return false;
    this.#unmarked = false;
    this.setModifiers(0);
    this.#rfb.sendKey(keysymOf(MARKER_KEY) ?? 0, null);
    return true;
  }

  setModifiers(modifiers: number): void {
    for (const { bits, keysym } of MODIFIER_KEYS) {
      const down = (modifiers & bits) !== 0;
      if (down !== ((this.#modifiers & bits) !== 0)) this.#rfb.sendKey(keysym, null, down);
    }
    this.#modifiers = modifiers;
  }

  /** Lets go of the modifiers that the person no longer holds. */
  keepModifiers(held: number): void {
    this.setModifiers(this.#modifiers & held);
  }
}
