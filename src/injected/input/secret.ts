import { markPassword } from '../passwords.ts';
import { refuse } from '../refusal.ts';
import { elementOf } from '../snapshot/elements.ts';
import { focusedElement } from '../tree.ts';
import { type FieldState, hasFocus, isField, typingState } from './field.ts';

/** The document's origin, which its URL may not give: it is "null" in a sandbox, and inherited in a blank frame. */
export function ownOrigin(): string {
  return origin;
}

/**
 * Inserts text into this document's focused field, which has to be the element `id` if one is given. Key events are not
 * used, because they go to whichever frame has the focus when they arrive, and another site's frame can take it.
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
