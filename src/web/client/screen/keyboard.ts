import { MAX_TEXT } from '../../../core/viewer/limits.ts';
import type { KeyInput } from '../../../core/viewer/message.ts';
import { APPLE, TOUCH } from '../device.ts';
import { notify } from '../notice.ts';
import { modifiersOf, type Screen } from './screen.ts';

const COMPOSING = 229;
/** An on-screen keyboard deletes characters and sends no Backspace, so the field always holds one to delete. */
const PADDING = TOUCH ? ' ' : '';
const KEY_CODES: Record<string, number> = { Backspace: 8, Enter: 13 };

/** Takes the person's keys in an unseen text field, where their own layout, input method and clipboard all work. */
export function captureKeys(field: HTMLElement & { value: string }, screen: () => Screen | undefined): void {
  const held = new Map<string, KeyInput>();
  const release = (code: string, modifiers: number) => {
    const input = held.get(code);
    held.delete(code);
    if (input) screen()?.send({ ...input, down: false, modifiers });
  };
  const tap = (key: string) => {
    const keyCode = KEY_CODES[key] ?? (/^[a-z\d ]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
    for (const down of [true, false]) screen()?.send({ type: 'key', down, key, code: '', keyCode, modifiers: 0 });
  };
  // A password manager replaces the whole value, with its padding.
  const written = () => field.value.slice(field.value.startsWith(PADDING) ? PADDING.length : 0);
  const reset = () => {
    field.value = PADDING;
    field.classList.remove('composing');
  };
  const takeText = () => {
    const text = written();
    if (field.value.length < PADDING.length) tap('Backspace');
    // A single character is sent as a key, because a row of one-time-code boxes advances on key events.
    else if (/^[\n -~]$/.test(text)) tap(text === '\n' ? 'Enter' : text);
    else if (fits(text)) screen()?.send({ type: 'text', text });
    reset();
  };

  reset();
  field.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || belongsToField(event)) return;
    event.preventDefault();
    const { key, code, keyCode } = event;
    const input = { type: 'key', down: true, key, code, keyCode, modifiers: modifiersOf(event) } as const;
    held.set(code, input);
    screen()?.send(input);
    // macOS fires no `keyup` while Command is held.
    if (event.metaKey && key !== 'Meta') release(code, input.modifiers);
  });
  field.addEventListener('keyup', (event) => release(event.code, modifiersOf(event)));
  field.addEventListener('blur', () => {
    for (const code of held.keys()) release(code, 0);
  });
  field.addEventListener('input', (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) return takeText();
    screen()?.send({ type: 'compose', text: written() });
    // Only a screencast shows unfinished text in the remote page, so otherwise the field itself is made visible.
    field.classList.toggle('composing', screen()?.kind !== 'screencast');
  });
  field.addEventListener('compositionend', () => {
    const text = written();
    screen()?.send(fits(text) ? { type: 'text', text } : { type: 'compose', text: '' });
    reset();
  });
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (fits(text)) screen()?.send({ type: 'paste', text });
  });
}

function fits({ length }: string): boolean {
  if (length > MAX_TEXT) notify(`That is more than ${MAX_TEXT.toLocaleString('en')} characters. Paste it in parts.`);
  return length > 0 && length <= MAX_TEXT;
}

/** Keys that the person's own browser must turn into text, or into a paste. */
function belongsToField(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
  if (event.isComposing || event.keyCode === COMPOSING || ['Dead', 'Unidentified', ''].includes(key)) return true;
  const pasteKey = key.toLowerCase() === 'v' || (event.code === 'KeyV' && key > '~');
  if (((ctrlKey || metaKey) && !altKey && pasteKey) || (shiftKey && key === 'Insert')) return true;
  return [...key].length === 1 && (event.getModifierState('AltGraph') || (APPLE && altKey && !metaKey));
}
