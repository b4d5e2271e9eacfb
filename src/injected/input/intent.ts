import type { Submission } from '../../core/guards/confirmation.ts';
import type { FieldFacts } from '../../core/guards/credentials.ts';
import { frameIdOf } from '../frames.ts';
import { isPassword } from '../passwords.ts';
import { elementOf } from '../snapshot/elements.ts';
import { nameOf } from '../snapshot/names.ts';
import { roleOf } from '../snapshot/roles.ts';
import { closest, focusedElement, parentOf, shadowOf } from '../tree.ts';
import { isField } from './field.ts';
import { fieldNotes } from './field-notes.ts';
import { labelOf } from './label.ts';

// Works out what a click or a key would do, so that the lane's guards can check it before it is sent.

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement;

export interface KeyIntent {
  /** The child frame that has the focus, if any. */
  frameId?: string;
  field?: FieldFacts;
  /** Given if the key presses something: Enter anywhere, or Space outside of text. */
  form?: FormPress & { from: 'control' | 'text' };
}

/** What a press has to do with a form. */
export interface FormPress {
  /** It is on a part of a form other than a field for text, or it is Enter in one. */
  inForm: boolean;
  /** The form that it would submit. */
  submits?: Submission;
  notes: ReturnType<typeof fieldNotes>;
}

const MIN_BOXES = 4;

/** The link or form that a click would trigger, on the element or on the part of it under the pointer. */
export function pressIntent(id: number): { label: string; link?: string; saves: boolean } & FormPress {
  const element = elementOf(id);
  const starts = [hovered(document), element];
  const submitter = starts.map(submitterAt).find(Boolean);
  const [link] = starts.flatMap((start) => closest(start, (outer) => outer.matches('a[href], area[href]')) ?? []);
  const form = [submitter, ...starts].map((start) => start && formOf(start)).find(Boolean) ?? undefined;
  return {
    label: labelOf(element),
    link: URL.parse(link?.getAttribute('href') ?? '', document.baseURI)?.href,
    saves: !!link?.hasAttribute('download'),
    inForm: !!form && (!!submitter || !isField(element)),
    submits: submitter && submissionBy(submitter, submitter),
    notes: fieldNotes(element, form),
  };
}

export function keyIntent(key: string): KeyIntent {
  const active = focusedElement();
  if (!active) return {};
  const intent = { frameId: frameIdOf(active), field: factsOf(active) };
  if (key !== 'Enter' && (key !== ' ' || isField(active))) return intent;
  const [button, form] = [submitterAt(active), formOf(active)];
  const typed = isField(active) && !(active instanceof HTMLInputElement);
  const inLine = key === 'Enter' && active.matches('input:not([type=button], [type=reset], [type=file]), select');
  const submits = button || typed || inLine ? submissionBy(active, button) : undefined;
  return {
    ...intent,
    form: { inForm: !!form, submits, notes: fieldNotes(active, form), from: typed ? 'text' : 'control' },
  };
}

export function fieldFacts(id: number): FieldFacts | undefined {
  return factsOf(elementOf(id));
}

function factsOf(field: Element): FieldFacts | undefined {
  const role = roleOf(field);
  if (!isField(field) && role !== 'combobox' && role !== 'listbox') return undefined;
  const attributes = ['name', 'id', 'placeholder'].map((name) => field.getAttribute(name) ?? '');
  const boxes = () => parentOf(parentOf(field) ?? field)?.querySelectorAll('input[maxlength="1"]').length ?? 0;
  return {
    label: labelOf(field),
    password: isPassword(field),
    type: role === 'searchbox' ? 'search' : (field.getAttribute('type') ?? '').toLowerCase(),
    autocomplete: field.getAttribute('autocomplete') ?? '',
    words: [nameOf(field, role), ...attributes].map((text) => text.slice(0, 200)),
    oneOfBoxes: field.matches('input[maxlength="1"]') && boxes() >= MIN_BOXES,
  };
}

function hovered(root: Document | ShadowRoot): Element | null {
  const last = [...root.querySelectorAll(':hover')].at(-1) ?? null;
  const shadow = last && shadowOf(last);
  return (shadow && hovered(shadow)) || last;
}

/** Finds the submit button at or around an element. A custom element can be one too. */
function submitterAt(start: Element | null): Element | undefined {
  const submits = (each: Element) =>
    (each instanceof HTMLButtonElement ? each.type === 'submit' : each.matches('[type=submit], input[type=image]')) &&
    !!formOf(each);
  const meant = (each: Element) => (each instanceof HTMLLabelElement && each.control) || each;
  const found = closest(start, (each) => submits(meant(each)));
  return found ? meant(found) : undefined;
}

function formOf(element: Element): HTMLFormElement | undefined {
  const form = (element as Control).form ?? closest(element, (outer) => outer instanceof HTMLFormElement);
  return form instanceof HTMLFormElement ? form : undefined;
}

/**
 * Describes what a form would submit. The values are read from the controls, because `FormData` would run the page's
 * listeners. The form's members are read through prototypes, because a control's name can shadow them.
 */
function submissionBy(element: Element, pressed?: Element): Submission | undefined {
  const form = formOf(element);
  if (!form) return undefined;
  const controls = [...Reflect.get(HTMLFormElement.prototype, 'elements', form)] as Control[];
  const submitter = pressed ?? controls.find((control) => submitterAt(control) === control);
  const setting = (name: string) =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? '';
  const fields = controls.flatMap((control) => {
    const name = control.name || nameOf(control, roleOf(control));
    return valuesOf(control, submitter).map((value) => ({ name, value, secret: isPassword(control) }));
  });
  const url = (setting('action') && URL.parse(setting('action'), document.baseURI)?.href) || document.URL;
  const scripted = !/^[^#]/.test(setting('action')) && !setting('method');
  return { url, method: /^post$/i.test(setting('method')) ? 'POST' : 'GET', fields, scripted };
}

function valuesOf(control: Control, submitter?: Element): string[] {
  if (control.matches(':disabled, fieldset, output, object')) return [];
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value);
  if (control.matches('button, [type=submit], [type=image], [type=button], [type=reset]'))
    return control === submitter && control.name ? [control.value] : [];
  if (!(control instanceof HTMLInputElement)) return [String(control.value ?? '')];
  if (control.files) return [...control.files].map(({ name, size }) => `${name} (${size} bytes)`);
  return /checkbox|radio/.test(control.type) && !control.checked ? [] : [control.value];
}
