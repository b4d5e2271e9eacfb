import type { Question } from '../../core/viewer/question.ts';
import { dispatchChange, queryAll } from '../tree.ts';
import { afterPage, type ViewerSubscription } from './subscription.ts';

type Control = HTMLSelectElement | HTMLInputElement;

const PICKED = ['date', 'time', 'datetime-local', 'month', 'week', 'color'];
const MAX_OPTIONS = 5000;
const MAX_LABEL = 200;
const LOOK_MS = 200;

let asked: { control: Control; options: HTMLOptionElement[] } | undefined;

/** Chrome draws drop-downs and pickers outside the page, so a screencast misses them. The viewer shows its own. */
export function takeOverPickers(viewer: ViewerSubscription): void {
  const divert = (event: Event, fits: (target: unknown) => target is Control) => {
    const [control] = event.composedPath();
    if (!fits(control) || control.matches(':disabled')) return;
    afterPage(event, () => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      control.focus();
      viewer.report({ type: 'question', question: questionOf(control) });
    });
  };
  viewer.on('mousedown', (event) => event.button === 0 && divert(event, isDropDown));
  viewer.on('click', (event) => divert(event, isPicked));
  viewer.on('keydown', (event) => {
    const { key, altKey } = event;
    if ([' ', 'Enter', 'F4'].includes(key) || (altKey && /^Arrow(Up|Down)$/.test(key))) divert(event, isDropDown);
  });
}

/**
 * Replaces a picker that the page opens with `showPicker()`. No event says so, but the page can do it only while the
 * person's click or key counts as user activation, so the document is searched for that long.
 */
export function takeOverShownPickers(viewer: ViewerSubscription): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const look = () => {
    if (viewer.ended) return;
    const control = queryAll(':is(select, input):open').find((each) => isDropDown(each) || isPicked(each));
    if (!control) return navigator.userActivation.isActive && lookIn(LOOK_MS);
    closePicker(control);
    viewer.report({ type: 'question', question: questionOf(control) });
  };
  const lookIn = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(look, ms);
  };
  for (const name of ['mousedown', 'click'] as const) viewer.on(name, () => lookIn(0));
  // Typing ends the search, so that it never slows a key down.
  viewer.on('keydown', ({ key }) =>
    [' ', 'Enter', 'F4', 'ArrowDown'].includes(key) ? lookIn(LOOK_MS) : clearTimeout(timer),
  );
}

/** Chrome closes a picker whose control is no longer drawn. A blur would not close a colour's, and the page would see it. */
function closePicker(control: Control): void {
  const hiding = control.animate({ display: ['none', 'none'] }, { duration: 1, fill: 'both' });
  control.getBoundingClientRect();
  hiding.cancel();
}

/** Applies the person's choice to the control whose picker was replaced, and fires the events that Chrome would. */
export function answerPicker([answer = '']: string[]): void {
  if (!asked) return;
  const { control, options } = asked;
  const option = options[Number(answer)];
  if (control instanceof HTMLInputElement) {
    if (control.value === answer) return;
    control.value = answer;
  } else {
    if (!option || option.selected || option.matches(':disabled')) return;
    option.selected = true;
  }
  dispatchChange(control);
}

function isDropDown(target: unknown): target is HTMLSelectElement {
  if (!(target instanceof HTMLSelectElement) || target.multiple || target.size > 1) return false;
  return getComputedStyle(target, '::picker(select)').appearance !== 'base-select';
}

function isPicked(target: unknown): target is HTMLInputElement {
  return target instanceof HTMLInputElement && PICKED.includes(target.type) && !target.readOnly;
}

function questionOf(control: Control): Question {
  const words = [...(control.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(control));
  const label = (control.ariaLabel ?? words.map((node) => node.textContent).join('')).trim().slice(0, MAX_LABEL);
  if (control instanceof HTMLInputElement) {
    asked = { control, options: [] };
    const { type, value, min, max, step } = control;
    return { kind: 'value', label, input: { type, value, min, max, step } };
  }
  const shown = [...control.options].filter((option) => getComputedStyle(option).display !== 'none');
  asked = { control, options: shown.slice(0, MAX_OPTIONS) };
  const options = asked.options.map((option) => ({
    label: option.label.slice(0, MAX_LABEL),
    group: option.closest('optgroup')?.label.slice(0, MAX_LABEL),
    disabled: option.matches(':disabled'),
  }));
  return { kind: 'options', label, options, chosen: asked.options.findIndex(({ selected }) => selected) };
}
