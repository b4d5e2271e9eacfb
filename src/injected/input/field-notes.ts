import type { FieldNote } from '../../core/guards/confirmation.ts';
import { isPassword } from '../passwords.ts';
import { nameOf } from '../snapshot/names.ts';
import { roleOf } from '../snapshot/roles.ts';

const MAX_CONTROLS = 1000;
const MAX_OPTIONS = 500;
const MAX_TEXT = 200;

/**
 * What the page calls its fields and their choices, to show beside the values of a request. A wrong label would mislead
 * the person, so a name with two labels gets none, and the fields outside `form` count only for their passwords.
 */
export function fieldNotes(near: Element | null, form: HTMLFormElement | undefined) {
  const root = (near?.getRootNode() ?? document) as ParentNode;
  const own = form ? [...Reflect.get(HTMLFormElement.prototype, 'elements', form)] : [];
  const others = [...root.querySelectorAll('input, select, textarea')].filter((each) => !own.includes(each));
  const outside = notesOf(form ? others.filter(isPassword) : others);
  return { fields: [...new Map([...outside, ...notesOf(own)]).values()], charset: charsetOf(form) };
}

function notesOf(controls: Element[]): Map<string, FieldNote> {
  const notes = new Map<string, FieldNote>();
  for (const control of controls.slice(0, MAX_CONTROLS)) {
    if (!control.matches('input, select, textarea, button')) continue;
    const note = noteOf(control as HTMLInputElement);
    const earlier = notes.get(note.name);
    if (earlier && earlier.label !== note.label) note.label = '';
    if (earlier) note.options = unambiguous([...earlier.options, ...note.options]);
    notes.set(note.name, { ...earlier, ...note });
  }
  return notes;
}

/** A field with no name gets a note too, because a script may send a password from it. */
function noteOf(control: HTMLInputElement | HTMLSelectElement): FieldNote {
  const { value } = control;
  const name = control.name || control.id || `\0${isPassword(control) ? value : ''}`;
  const label = control.type === 'hidden' ? '' : nameOf(control, roleOf(control)).slice(0, MAX_TEXT);
  if (control instanceof HTMLSelectElement) {
    const options = [...control.selectedOptions, ...[...control.options].slice(0, MAX_OPTIONS)];
    return { name, label, options: options.map((each) => [each.value, each.label.slice(0, MAX_TEXT)]) };
  }
  if (!control.matches('button, [type=radio], [type=checkbox], [type=submit]'))
    return { name, label, options: [], ...(isPassword(control) && { password: value }) };
  const legend = control.closest('fieldset')?.querySelector('legend')?.innerText.trim() ?? '';
  return { name, label: legend.slice(0, MAX_TEXT), options: label === value ? [] : [[value, label]] };
}

function unambiguous(options: FieldNote['options']): FieldNote['options'] {
  const texts = new Map<string, string>();
  for (const [value, text] of options) texts.set(value, (texts.get(value) ?? text) === text ? text : '');
  return [...texts];
}

function charsetOf(form: HTMLFormElement | undefined): string {
  const accepted = form && Element.prototype.getAttribute.call(form, 'accept-charset');
  return accepted?.split(/[\s,]+/)[0] || document.characterSet;
}
