import type { Field } from '../../core/walls/measurement.ts';
import { shows } from '../area.ts';
import { closest, parentOf, queryAll, unshadowed } from '../tree.ts';
import { startPass, visibilityOf } from '../visibility.ts';

const MAX_FIELDS = 40;
const MAX_FORM_TEXT = 400;
/** The types of input that a sign-in uses. If there are too many fields, the earlier types are kept. */
const TYPES = ['password', 'email', 'text', 'tel', 'number'];
const BUTTONS = 'button, input[type=submit], input[type=button], [role=button]';
/** Tracking pixels and "visually hidden" boxes are no larger than this. */
const TINY_PX = 4;

/** Describes the document's visible text fields, so that a sign-in can be recognised. It never reads their values. */
export function visibleFields(): Field[] {
  const inputs = queryAll('input') as HTMLInputElement[];
  const shown: HTMLInputElement[] = [];
  for (const type of TYPES)
    for (const input of inputs)
      if (input.type === type && shown.length < MAX_FIELDS && isShown(input)) shown.push(input);
  const forms = shown.map(formOf);
  const texts = new Map([...new Set(forms)].map((form) => [form, textOf(form)]));

  return shown.map((input, index) => {
    const form = forms[index] ?? input;
    const names = [input.name, input.id, input.placeholder, input.ariaLabel, input.labels?.[0]?.textContent];
    return {
      type: input.type,
      autocomplete: (input.getAttribute('autocomplete') ?? '').toLowerCase().slice(0, 100),
      names: names.join(' ').slice(0, 300),
      form: texts.get(form) ?? '',
      passwords: shown.filter(({ type }, other) => type === 'password' && forms[other] === form).length,
    };
  });
}

/** Whether a person could see a wall's element, after scrolling if need be. `frame` is the window that it is in. */
export function isShown(element: Element, frame: Window = window): boolean {
  if (!unshadowed(element).checkVisibility()) return false;
  // A form that fades in is still transparent when its page has loaded, and is a wall all the same.
  const { visible, box, flow } = visibilityOf(element, startPass(frame, true));
  return visible && shows(box, flow.reach, TINY_PX);
}

/** Many sign-ins have no `form` element. The nearest ancestor that also holds a button then takes its place. */
function formOf(input: HTMLInputElement): Element {
  const isForm = (outer: Element) =>
    outer === document.body || !parentOf(outer) || !!unshadowed(outer).querySelector(BUTTONS);
  return input.form ?? closest(input, isForm) ?? input;
}

/** The captions of a form's first buttons, followed by the start of its rendered text. */
function textOf(form: Element): string {
  const buttons = [...unshadowed(form).querySelectorAll(BUTTONS)].slice(0, 5);
  let text = buttons.map((button) => button.getAttribute('value') ?? button.textContent).join(' ');
  const walker = document.createTreeWalker(form, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && text.length < MAX_FORM_TEXT; node = walker.nextNode())
    if (node.parentElement && unshadowed(node.parentElement).checkVisibility())
      text = `${text} ${node.nodeValue?.trim()}`.trim();
  return text.slice(0, MAX_FORM_TEXT);
}
