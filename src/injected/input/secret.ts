import { markPassword } from '../passwords.ts';
import { refuse } from '../refusal.ts';
import { elementOf } from '../snapshot/elements.ts';
import { focusedElement } from '../tree.ts';
import { type FieldState, hasFocus, isField, typingState } from './field.ts';

/** `null` in a sandbox. A blank frame has the origin of its maker. */
export function ownOrigin(): string {
  return origin;
}

/**
 * Puts text into this document's focused field, which has to be the element `id` if one is given. Keys would go to
 * whichever frame had the focus when they arrived, and another site's frame can take it.
 */
export function insertSecret(text: string, id?: number): FieldState {
  const field = focusedElement();
  const state = typingState();
  if (!field || !isField(field) || !state.field || state.locked || (id !== undefined && !hasFocus(elementOf(id))))
    refuse('NOT_EDITABLE', 'no field that takes text has the focus', 'give the field as the target');
  markPassword(field);
  document.execCommand('insertText', false, text);
  return state.field;
}
