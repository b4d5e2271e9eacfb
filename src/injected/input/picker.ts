import { quote } from '../../core/text.ts';
import { selectedLabelsOf } from '../labels.ts';
import { refuse } from '../refusal.ts';
import { elementOf, findElement } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { tidy } from '../text.ts';
import { dispatchChange } from '../tree.ts';
import { controlFor } from './control-for.ts';
import { focus, hasFocus, requireEnabled } from './field.ts';
import { startGuard } from './guard.ts';
import { labelOf } from './label.ts';
import { matchChoice, refuseChoice } from './match-choice.ts';
import { successorOf } from './successor.ts';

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
let lastSelect: HTMLSelectElement | undefined;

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

/** Prepares a `select` for some options. With no `keys`, or if no key can choose them, it sets them at once. */
export function stageOptions(token: number, id: number, values: string[], keys: boolean): Nudge & { labels: string[] } {
  const select = elementOf(id) as HTMLSelectElement;
  requireEnabled(select);
  if (!select.multiple && values.length !== 1)
    refuse('BAD_ARGUMENT', `values: ${labelOf(select)} takes one option, not ${values.length}`, 'give one');
  lastSelect = select;
  markUsed(select);
  focus(select);
  if (!select.isConnected) refuseRedrawn(select);
  const choices = choicesOf(select);
  for (const value of values) {
    const choice = matchChoice(choices, value);
    if (!choice || choice.disabled) refuseChoice(select, value, choices, choice);
  }
  // The page may replace the options at any moment, so they are looked up each time.
  const wanted = () => values.flatMap((value) => matchChoice(choicesOf(select), value)?.element ?? []);
  const isSet = () => {
    const chosen = wanted();
    return (
      chosen.length === values.length && [...select.options].every((each) => each.selected === chosen.includes(each))
    );
  };
  const set = () => {
    const chosen = wanted();
    if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
    else if (chosen[0]) select.selectedIndex = chosen[0].index;
  };
  const chosen = wanted();
  const labels = [...select.options].filter((option) => chosen.includes(option)).map(({ label }) => label);
  const same = isSet();
  prepare(token, select, set, isSet, same);
  const usable = [...select.options].filter(
    (each) => !each.matches(':disabled') && getComputedStyle(each).display !== 'none',
  );
  const place = chosen[0] ? usable.indexOf(chosen[0]) : -1;
  const neighbour = place < 0 ? undefined : (usable[place - 1] ?? usable[place + 1]);
  const ownPicker = getComputedStyle(select).appearance === 'base-select';
  if (same || !keys || ownPicker || select.multiple || !neighbour || !hasFocus(select) || select.matches(':open')) {
    commitValue();
    return { labels };
  }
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
  if (!last.field.isConnected) refuseRedrawn(last.field);
  last.set();
  dispatchChange(last.field);
}

/** What is chosen in the `select` that was last set, or in the one that the page has rendered in its place. */
export function selectedLabels(targetId: number): string[] | undefined {
  const target = lastSelect?.isConnected
    ? lastSelect
    : (findElement(targetId) ?? (lastSelect && successorOf(lastSelect)));
  const select = target && controlFor(target, (each) => each instanceof HTMLSelectElement);
  return select instanceof HTMLSelectElement ? selectedLabelsOf(select) : undefined;
}

function choicesOf(select: HTMLSelectElement) {
  return [...select.options].map((element) => ({
    element,
    labels: [tidy(element.label)],
    value: element.value,
    disabled: element.matches(':disabled'),
  }));
}

function refuseRedrawn(field: Element): never {
  refuse('STALE_REF', `the page replaced ${labelOf(field)} before it was set`, 'try again');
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
