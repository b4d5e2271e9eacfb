import type { KeyInput } from '../../core/viewer-message.ts';
import { MAX_TEXT } from '../../core/viewer-news.ts';
import { modifiersOf, type Screen } from './screen.ts';

const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const COMPOSING = 229;

/** Takes the person's keys in an unseen text field, where their own layout, input method and clipboard all work. */
export function captureKeys(field: HTMLTextAreaElement, screen: () => Screen | undefined): void {
  const held = new Map<string, KeyInput>();
  const release = (code: string, modifiers: number) => {
    const input = held.get(code);
    held.delete(code);
    if (input) screen()?.key({ ...input, down: false, modifiers });
  };
  const takeText = () => {
    if (field.value) screen()?.type(field.value.slice(0, MAX_TEXT));
    field.value = '';
  };

  field.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || belongsToField(event)) return;
    event.preventDefault();
    const { key, code, keyCode } = event;
    const input = { type: 'key', down: true, key, code, keyCode, modifiers: modifiersOf(event) } as const;
    held.set(code, input);
    screen()?.key(input);
  });
  field.addEventListener('keyup', (event) => release(event.code, modifiersOf(event)));
  field.addEventListener('blur', () => {
    for (const code of held.keys()) release(code, 0);
  });
  field.addEventListener('input', (event) => (event instanceof InputEvent && event.isComposing) || takeText());
  field.addEventListener('compositionend', takeText);
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain');
    if (text) screen()?.paste(text.slice(0, MAX_TEXT));
  });
}

/** Keys that the person's own browser must turn into text, or into a paste. */
function belongsToField(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
  if (event.isComposing || event.keyCode === COMPOSING || ['Dead', 'Unidentified', ''].includes(key)) return true;
  const pasteKey = key.toLowerCase() === 'v' || (event.code === 'KeyV' && key > '~');
  if (((ctrlKey || metaKey) && !altKey && pasteKey) || (shiftKey && key === 'Insert')) return true;
  return [...key].length === 1 && (event.getModifierState('AltGraph') || (APPLE && altKey && !metaKey));
}
