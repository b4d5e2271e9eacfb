import { quote } from '../../core/text.ts';
import { selectedLabelsOf } from '../labels.ts';
import { isPassword } from '../passwords.ts';
import { tidy } from '../text.ts';
import { closest, isInputOrTextArea } from '../tree.ts';
import type { Visibility } from '../visibility.ts';

export const MAX_VALUE = 1000;
const MAX_OPTIONS = 30;
const MORE = { options: 'moreOptions', value: 'moreValues', files: 'moreFiles' };
const PLAIN_TYPES = 'text search email url tel number range checkbox radio button submit reset image'.split(' ');
/** Most elements have no state, so the checks are skipped unless one has such an attribute or tag. */
const STATE_ATTRIBUTE = /^aria-(?!label|hidden|describedby)/;
const STATEFUL_TAG = /^(summary|canvas|progress|meter)$/;
const VALUELESS_TYPES = ['checkbox', 'radio', 'button', 'submit', 'reset', 'image', 'file'];

const hasAriaDisabled = (element: Element) => element.getAttribute('aria-disabled') === 'true';

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || closest(element, hasAriaDisabled) !== null;
}

/** Whether an element or an ancestor has `aria-disabled`. It is cached, so that a walk checks each only once. */
function isAriaDisabled(visibility: Visibility | undefined): boolean {
  if (!visibility) return false;
  visibility.ariaDisabled ??= hasAriaDisabled(visibility.element) || isAriaDisabled(visibility.parent);
  return visibility.ariaDisabled;
}

/** The first `aria-checked` seen on a native checkbox, or `true` once the page has been seen to update it. */
const firstAriaChecked = new WeakMap<Element, string | true>();

export function checkedState(element: Element): boolean | 'mixed' | undefined {
  const given = element.getAttribute('aria-checked');
  if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) {
    // A page that cancels the click and tracks the state in `aria-checked` leaves the native `checked` stale.
    if (given !== null)
      firstAriaChecked.set(element, (firstAriaChecked.get(element) ?? given) === given ? given : true);
    if (given === null || firstAriaChecked.get(element) !== true)
      return element.indeterminate ? 'mixed' : element.checked;
  }
  return given === null ? undefined : given === 'mixed' ? given : given === 'true';
}

/** The states that follow the name in a report's line. `text` is the element's content, if that is its value. */
export function statesOf(visibility: Visibility, role: string, name: string, control: boolean, text?: string): string {
  const { element, tag } = visibility;
  if (role === 'heading') return `level=${Number(element.getAttribute('aria-level') ?? tag.slice(1)) || 2}`;
  const native = isInputOrTextArea(element) || element instanceof HTMLSelectElement;
  const stated = element.hasAttributes() && element.getAttributeNames().some((key) => STATE_ATTRIBUTE.test(key));
  const disabled = control && (isAriaDisabled(visibility) || element.matches(':disabled'));
  if (!(native || stated || text || (control && !name) || STATEFUL_TAG.test(tag))) return disabled ? 'disabled' : '';

  const states = native ? fieldStates(element, name) : rangeStates(element, text);
  if (disabled) states.push('disabled');
  if (tag === 'canvas') states.push('canvas');
  const aria = (key: string) => element.getAttribute(`aria-${key}`);
  const checked = checkedState(element);
  if (checked) states.push(checked === true ? 'checked' : 'checked=mixed');
  const expanded = tag === 'summary' ? String(element.parentElement?.hasAttribute('open')) : aria('expanded');
  if (expanded) states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  for (const key of ['pressed', 'selected', 'busy']) if (aria(key) === 'true') states.push(key);
  if ((native && element.required) || aria('required') === 'true') states.push('required');
  if (('readOnly' in element && element.readOnly) || aria('readonly') === 'true') states.push('readonly');
  if ((aria('invalid') ?? 'false') !== 'false' || (native && element.matches(':user-invalid'))) {
    const message = native && element.validationMessage;
    states.push(message && !isPassword(element) ? `invalid=${quote(message)}` : 'invalid');
  }
  if ((aria('current') ?? 'false') !== 'false') states.push('current');
  const sort = aria('sort');
  if (sort === 'ascending' || sort === 'descending') states.push(`sorted=${sort}`);
  return states.join(' ');
}

/** The options of a native list that its line has no room for. */
export function laterOptions(element: Element): string[] | undefined {
  const options = optionsOf(element);
  return options.length > MAX_OPTIONS
    ? options.slice(MAX_OPTIONS).map((each) => `option=${quote(each, 80)}`)
    : undefined;
}

function optionsOf(field: Element): string[] {
  if (field instanceof HTMLInputElement) return [...(field.list?.options ?? [])].map(({ value }) => value);
  if (!(field instanceof HTMLSelectElement)) return [];
  return [...field.options].filter(({ hidden }) => !hidden).map(({ label }) => label);
}

function fieldStates(field: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement, name: string): string[] {
  if (field instanceof HTMLSelectElement) return selectStates(field);
  if (isPassword(field)) return field.value ? ['password', 'filled'] : ['password'];
  const states: string[] = [];
  if (field instanceof HTMLInputElement) {
    if (!PLAIN_TYPES.includes(field.type)) states.push(`type=${field.type}`);
    if (field.files?.length)
      states.push(
        ...list(
          'files',
          [...field.files].map((file) => file.name),
        ),
      );
    if (field.type === 'range') states.push(`min=${Number(field.min)}`, `max=${Number(field.max || 100)}`);
    if (field.list?.options.length) states.push(...list('options', optionsOf(field)));
    if (VALUELESS_TYPES.includes(field.type)) return states;
  }
  if (field.value) states.unshift(`value=${quote(field.value, MAX_VALUE)}`);
  else if (field.placeholder && tidy(field.placeholder) !== name)
    states.push(`placeholder=${quote(field.placeholder)}`);
  return states;
}

function selectStates(select: HTMLSelectElement): string[] {
  const chosen = selectedLabelsOf(select);
  const value = select.multiple ? [...list('value', chosen), 'multiple'] : chosen.map((each) => `value=${quote(each)}`);
  return [...value, ...list('options', optionsOf(select))];
}

function rangeStates(element: Element, text: string | undefined): string[] {
  const native = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  const own = native ? (element.matches(':indeterminate') ? undefined : String(element.value)) : text;
  const value = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? own;
  if (!value) return [];
  const bounds = ['min', 'max'].flatMap((end) => {
    const bound = element.getAttribute(`aria-value${end}`) ?? (native ? element.getAttribute(end) : null);
    return bound === null ? [] : [`${end}=${Number(bound)}`];
  });
  return [`value=${quote(value, MAX_VALUE)}`, ...bounds];
}

/** A state that lists some texts. A long list is cut, and a second state such as `moreOptions` counts the rest. */
function list(key: keyof typeof MORE, texts: string[]): string[] {
  const more = texts.length > MAX_OPTIONS ? [`${MORE[key]}=${texts.length - MAX_OPTIONS}`] : [];
  return [`${key}=[${texts.slice(0, MAX_OPTIONS).map((text) => quote(text, 80))}]`, ...more];
}
