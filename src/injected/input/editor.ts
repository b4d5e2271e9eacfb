import { findElement } from '../snapshot/elements.ts';
import { editContextOf } from '../stand-in.ts';
import { closest, contains, focusedElement, parentOf } from '../tree.ts';
import { isVisible } from '../visibility.ts';

// A code editor indents and closes brackets in what is typed, and draws only the lines in view. It takes a paste as it
// is, and a copy gives its whole text. Both events carry a `DataTransfer` of their own, so the clipboard that the person
// and all lanes share is neither read nor written.

const MIN_FIELD_PX = 20;

/** Code editors and terminals take keys in a tiny or hidden field, and render the text elsewhere. */
export function isHiddenEditorInput(field: Element): boolean {
  if (editContextOf(field)) return !field.textContent || field.clientWidth < MIN_FIELD_PX;
  return field instanceof HTMLTextAreaElement && (field.offsetWidth < MIN_FIELD_PX || !isVisible(field));
}

export function isCodeEditor(field: Element): boolean {
  if (isHiddenEditorInput(field) || editContextOf(field)) return true;
  if (field instanceof HTMLTextAreaElement) return false;
  const { whiteSpace, fontFamily } = getComputedStyle(field);
  return whiteSpace === 'pre' || (whiteSpace !== 'normal' && fontFamily.includes('monospace'));
}

/** The text that is drawn around an editor's hidden field. */
export function drawnTextOf(field: Element): string {
  const editor = closest(parentOf(field), (outer) => outer.clientHeight > MIN_FIELD_PX && outer.clientWidth > 50);
  return editor instanceof HTMLElement ? editor.innerText : '';
}

/** Offers text to a focused editor as a paste, and returns whether the editor took it. */
export function pasteIntoEditor(id: number, text: string): boolean {
  const field = findElement(id);
  if (!field || !contains(field, focusedElement())) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  let bubbled = false;
  const note = () => {
    bubbled = true;
  };
  addEventListener('paste', note);
  const cancelled = dispatchClipboardEvent('paste', clipboardData);
  removeEventListener('paste', note);
  // A terminal takes a paste without cancelling it, and would get the text twice if it were then typed.
  return cancelled || (!bubbled && isHiddenEditorInput(field));
}

/** The text that a focused editor gives to a copy of its selection, if it handles copying itself. */
export function copyFromEditor(id: number): string | undefined {
  const field = findElement(id);
  if (!field || !contains(field, focusedElement())) return undefined;
  const clipboardData = new DataTransfer();
  return dispatchClipboardEvent('copy', clipboardData) ? clipboardData.getData('text/plain') : undefined;
}

/** Returns whether the page cancelled the event. */
function dispatchClipboardEvent(type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  focusedElement()?.dispatchEvent(event);
  return event.defaultPrevented;
}
