import { quote } from '../../core/text.ts';
import { selectedLabelsOf } from '../labels.ts';
import { refuse } from '../refusal.ts';
import { elementOf, findElement } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { tidy } from '../text.ts';
import { dispatchChange } from '../tree.ts';
import { focus, hasFocus, requireEnabled } from './field.ts';
import { startGuard } from './guard.ts';
import { labelOf } from './label.ts';
import { matchChoice, refuseChoice } from './match-choice.ts';

// Chrome draws the pickers of `select`, date and similar fields outside the page, where CDP input cannot reach. So the
// field is silently set one arrow key away from the wanted value, and the worker presses that key, which gives the page
// trusted events. Where no key can do that, the events are dispatched from here.

/** The arrow keys for the worker to press. The page gets no events for `muted`, and the usual ones for `delivered`. */
export interface Nudge {
  muted?: string;
  delivered?: string;
}

const FORMATS: Record<string, string> = {
  date: '2031-03-09',
  time: '16:45',
  month: '2031-03',
  week: '2031-W10',
  'datetime-local': '2031-03-09T16:45',
  color: '#ff8800',
};

let prepared: { field: Element; set(): void; isSet(): boolean; muted: boolean; delivered: boolean } | undefined;

/** Prepares an input for a value. Returns the value as the field normalises it, and the keys that will set it. */
export function stageValue(token: number, id: number, text: string): Nudge & { value: string } {
  const field = elementOf(id) as HTMLInputElement;
  const value = normaliseValue(field, text.trim());
  const set = () => {
    field.value = value;
  };
  const same = field.value === value;
  prepare(token, field, set, () => field.value === value, same);
  if (same || value === '' || field.type === 'color') return { value };
  set();
  const atTop = field.type === 'range' && Number(value) + Number(field.step || 1) > Number(field.max || 100);
  return atTop
    ? { value, muted: 'ArrowDown', delivered: 'ArrowUp' }
    : { value, muted: 'ArrowUp', delivered: 'ArrowDown' };
}

export function stageOptions(token: number, id: number, values: string[], keys: boolean): Nudge & { labels: string[] } {
  const select = elementOf(id) as HTMLSelectElement;
  requireEnabled(select);
  if (!select.multiple && values.length !== 1)
    refuse('BAD_ARGUMENT', `values: ${labelOf(select)} takes one option, not ${values.length}`, 'give one');
  const options = [...select.options];
  const choices = options.map((element) => ({
    element,
    labels: [tidy(element.label)],
    value: element.value,
    disabled: element.matches(':disabled'),
  }));
  const wanted = values.map((value) => {
    const choice = matchChoice(choices, value);
    return choice && !choice.disabled ? choice.element : refuseChoice(select, value, choices, choice);
  });
  const labels = options.filter((option) => wanted.includes(option)).map(({ label }) => label);
  const isSet = () => options.every((option) => option.selected === wanted.includes(option));
  const set = () => {
    if (select.multiple) for (const option of options) option.selected = wanted.includes(option);
    else select.selectedIndex = wanted[0]?.index ?? -1;
  };
  markUsed(select);
  focus(select);
  const same = isSet();
  prepare(token, select, set, isSet, same);
  const usable = options.filter((each) => !each.matches(':disabled') && getComputedStyle(each).display !== 'none');
  const place = wanted[0] ? usable.indexOf(wanted[0]) : -1;
  const neighbour = place < 0 ? undefined : (usable[place - 1] ?? usable[place + 1]);
  const ownPicker = getComputedStyle(select).appearance === 'base-select';
  if (same || !keys || ownPicker || select.multiple || !neighbour || !hasFocus(select) || select.matches(':open'))
    return { labels };
  select.selectedIndex = neighbour.index;
  return { labels, delivered: place > 0 ? 'ArrowDown' : 'ArrowUp' };
}

export function unmuteValue(): void {
  if (prepared) prepared.muted = false;
}

/** Sets the value and dispatches `input` and `change`, unless the arrow key has already done so. */
export function commitValue(): void {
  const last = prepared;
  prepared = undefined;
  if (!last || last.delivered) return;
  last.set();
  dispatchChange(last.field);
}

export function selectedLabels(id: number): string[] | undefined {
  const select = findElement(id);
  return select instanceof HTMLSelectElement ? selectedLabelsOf(select) : undefined;
}

function prepare(token: number, field: Element, set: () => void, isSet: () => boolean, delivered: boolean): void {
  const own = { field, set, isSet, muted: field instanceof HTMLInputElement, delivered };
  prepared = own;
  const { own: guard, on } = startGuard(token);
  on(['keydown', 'keyup'], (event) => {
    if (!hasFocus(field)) event.preventDefault();
    event.stopImmediatePropagation();
  });
  const filterEvent = (event: Event) => {
    if (!event.isTrusted || own.delivered) return;
    if (own.muted || !isSet()) event.stopImmediatePropagation();
    else own.delivered = true;
  };
  // A `change` event is not composed, so it has to be caught inside the field's shadow root.
  for (const root of new Set([window, field.getRootNode()]))
    for (const type of ['input', 'change'])
      root.addEventListener(type, filterEvent, { capture: true, signal: guard.listeners.signal });
}

/** A field silently drops or adjusts a value that it cannot hold, so the value is first tried on a copy. */
function normaliseValue(field: HTMLInputElement, text: string): string {
  const copy = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step', 'value'])
    if (field.hasAttribute(name)) copy.setAttribute(name, field.getAttribute(name) ?? '');
  copy.value = text;
  const { type, value, min, max, step } = copy;
  if (type === 'range') {
    if (text !== '' && Number(value) === Number(text)) return value;
    const next = `give a number from ${Number(min)} to ${Number(max || 100)}, in steps of ${Number(step) || 1}`;
    refuse('BAD_ARGUMENT', `text: ${labelOf(field)} cannot be set to ${quote(text, 40)}`, next);
  }
  if (type === 'color' ? value !== '#000000' || /^(#0{3}|#0{6}|black)$/i.test(text) : value !== '' || text === '')
    return value;
  refuse('BAD_ARGUMENT', `text: ${labelOf(field)} cannot hold ${quote(text, 40)}`, `write it like ${FORMATS[type]}`);
}
