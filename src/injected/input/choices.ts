import { refuse } from '../refusal.ts';
import { elementOf, findElement, pin } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { nameOf } from '../snapshot/names.ts';
import { roleOf } from '../snapshot/roles.ts';
import { checkedState, isDisabled } from '../snapshot/states.ts';
import { tidy } from '../text.ts';
import { childrenOf, closest, contains, findWithin, isHtmlOrBody, isText, parentOf, queryAll } from '../tree.ts';
import { isVisible } from '../visibility.ts';
import { controlFor } from './control-for.ts';
import { isField, requireEnabled } from './field.ts';
import { labelOf } from './label.ts';
import { type ListOption, matchChoice, OPTIONS, refuseChoice, shownBy } from './match-choice.ts';
import { successorOf } from './successor.ts';
import { rowOf, TICK_CHARACTERS, tickOf } from './ticks.ts';

// Supports the `select` step on lists of options that a page draws itself. Only one list is handled at a time.

type Option = ListOption & { element: Element; row: Element };

const LISTS = ['listbox', 'radiogroup', 'menu', 'tree'];

let current: {
  id: number;
  control: Element;
  /** The options that were visible before the control was opened, and so belong to some other control. */
  unrelated: Set<Element>;
  /** The elements with text that were visible before. In a list with no ARIA roles, any new ones are its options. */
  drawnBefore: Set<Element>;
  /** Every option found so far, so that an error can list them. */
  seenOptions: Map<string, Option>;
  shownBefore: string;
  /** Whether the option that was last found had a tick before it was clicked. */
  tickedBefore?: boolean;
  /** A click has been seen to move a tick. Until then, a tick may be only an option's icon. */
  ticksToggle?: boolean;
};

export function openChoice(id: number): { id: number; kind: 'native' | 'suggests' | 'list' | 'popup'; label: string } {
  const element = elementOf(id);
  const isChoice = (each: Element) => [...LISTS, 'combobox'].includes(roleOf(each));
  const opens = element.matches('[aria-haspopup], [aria-expanded], [aria-autocomplete]');
  const control = (opens ? element : controlFor(element, isChoice)) ?? element;
  const about = { id: pin(control), label: labelOf(control) };
  if (control instanceof HTMLSelectElement) return { ...about, kind: 'native' };
  if (control instanceof HTMLInputElement && control.list) return { ...about, kind: 'suggests' };
  // A plain button or link is not clicked to see whether it has options, because the click could do anything.
  const next = 'name a combobox or listbox, or click it and then the option';
  if (!opens && /^(button|link|checkbox|radio|switch|slider|heading|tab|menuitem)$/.test(roleOf(control)))
    refuse('NOT_EDITABLE', `${about.label} has no options`, next);
  requireEnabled(control);
  markUsed(element);
  const unrelated = new Set(isExpanded(control) ? [] : queryAll(OPTIONS).filter(isShown));
  current = { id, control, unrelated, drawnBefore: new Set(wordsDrawn()), seenOptions: new Map(), shownBefore: '' };
  return { ...about, kind: LISTS.includes(roleOf(control)) && !opens ? 'list' : 'popup' };
}

export interface OptionSearch {
  /** The id of the control, which the page may have re-rendered. */
  id: number;
  open: boolean;
  /** The number of visible options. */
  count: number;
  /** The id of a field in which typing filters the options. */
  filter?: number;
  option?: { id: number; chosen: boolean };
}

/** Searches the options that are visible now. On the `last` try, a missing option is an error. */
export function findOption(value: string, last = false): OptionSearch {
  const control = controlNow();
  const options = optionsOf(control);
  for (const option of options) current.seenOptions.set(option.labels[0] ?? '', option);
  const found = matchChoice(options, value);
  if (found ? found.disabled : last) refuseChoice(control, value, [...current.seenOptions.values()], found);
  current.shownBefore = shownBy(control, listsOf(control));
  current.tickedBefore = found && tickOf(found.row);
  const filter = filterOf(control);
  return {
    id: pin(control),
    open: isExpanded(control) || options.length > 0,
    count: options.length,
    filter: filter && pin(filter),
    option: found && { id: pin(found.element), chosen: chosenAmong(options).includes(found) },
  };
}

/** Scrolls a virtualised list of options to its top, or down by one page. Returns whether it moved. */
export function pageOptions(toTop: boolean): boolean {
  const scrolls = (outer: Element) =>
    outer.scrollHeight > outer.clientHeight + 4 && /auto|scroll|hidden/.test(getComputedStyle(outer).overflowY);
  const [first] = optionsOf(controlNow());
  const scroller = first && closest(first.element, (outer) => outer.clientHeight > 50 && scrolls(outer));
  if (!scroller || isHtmlOrBody(scroller)) return false;
  const before = scroller.scrollTop;
  scroller.scrollTo({ top: toTop ? 0 : before + scroller.clientHeight, behavior: 'instant' });
  return scroller.scrollTop !== before;
}

/** Whether the control has accepted the option that was clicked. `unticked` means that it was chosen before. */
export function optionTaken(value: string): boolean | 'unticked' {
  const control = controlNow();
  if (!control.isConnected) return true;
  const options = optionsOf(control);
  const option = matchChoice(options, value);
  if (option && isChosen(option.element)) return true;
  if (option && !!tickOf(option.row) !== !!current.tickedBefore) {
    current.ticksToggle = true;
    return current.tickedBefore ? 'unticked' : true;
  }
  const shown = shownBy(control, listsOf(control));
  const labels = matchChoice([...current.seenOptions.values()], value)?.labels ?? [value];
  const named = labels.some((label) => shown.toLowerCase().includes(label.toLowerCase()));
  const closed = !isExpanded(control) && options.length === 0;
  // A menu button's text does not have to show which item was picked.
  const isMenu = /^(menu|true)$/.test(control.ariaHasPopup ?? '') && roleOf(control) === 'button';
  return shown !== current.shownBefore ? named || closed : closed && (named || isMenu);
}

/** In a multiple-choice list, finds a selected option that is not among the wanted values. */
export function surplusOption(values: string[]): number | undefined {
  const options = optionsOf(controlNow());
  const wanted = values.map((value) => matchChoice(options, value)?.row);
  const surplus = chosenAmong(options).find(({ disabled, row }) => !disabled && !wanted.includes(row));
  return surplus && pin(surplus.element);
}

export function chosenOptions(): { id: number; labels: string[]; open: boolean; several: boolean } {
  const control = controlNow();
  const options = optionsOf(control);
  const chosen = new Set([...options.filter(({ element }) => isChosen(element)), ...chosenAmong(options)]);
  return {
    id: pin(control),
    labels: [...new Map([...chosen].map(({ row, labels }) => [row, labels[0] ?? ''])).values()],
    open: options.length > 0 && (isExpanded(control) || options.some(({ row }) => tickOf(row) !== undefined)),
    several: options.some(({ element }) => takesSeveral(element)),
  };
}

function controlNow(): Element {
  if (!current.control.isConnected)
    current.control = findElement(current.id) ?? successorOf(current.control) ?? current.control;
  return current.control;
}

function optionsOf(control: Element): Option[] {
  const lists = listsOf(control);
  const isOption = (each: Element) => each.matches(`${OPTIONS}, [role=radio], [type=radio]`);
  let found = [control, ...lists].flatMap((list) => findWithin(list, isOption)).filter(isShown);
  if (found.length === 0 && !LISTS.includes(roleOf(control)))
    found = queryAll(OPTIONS).filter((each) => !current.unrelated.has(each) && isShown(each));
  // Some lists put their ARIA roles on hidden copies of the options, or have none, so any visible text is taken.
  if (found.length === 0 && isExpanded(control)) {
    const popups = lists.flatMap((list) => (isShown(list) ? list : (parentOf(list) ?? [])));
    found = popups.flatMap((popup) => (contains(popup, control) ? [] : findWithin(popup, hasWords))).filter(isShown);
  }
  const isNew = (each: Element) => !current.drawnBefore.has(each) && !isOnControl(each, control);
  if (found.length === 0 && lists.length === 0) found = wordsDrawn().filter(isNew).filter(isShown);
  return [...new Set(found)].map((element) => {
    const lines =
      element instanceof HTMLElement ? element.innerText.replace(TICK_CHARACTERS, '').trim().split('\n') : [];
    return {
      element,
      row: rowOf(
        element,
        [...lists, control].find((list) => contains(list, element)),
      ),
      labels: [nameOf(element, 'option'), tidy(lines.join(' ')), tidy(lines[0] ?? '')].filter(Boolean),
      value: element.getAttribute('data-value') ?? element.getAttribute('value'),
      disabled: isDisabled(element),
    };
  });
}

function hasWords(element: Element): boolean {
  return childrenOf(element).some((child) => isText(child) && child.data.trim());
}

function wordsDrawn(): Element[] {
  const isDrawn = (each: Element) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return queryAll('*').filter((each) => hasWords(each) && isDrawn(each) && each.getBoundingClientRect().height > 1);
}

/** Whether an element's text is drawn on the control itself, as its selected value is, and not in its popup. */
function isOnControl(words: Element, control: Element): boolean {
  const [inner, outer] = [words.getBoundingClientRect(), control.getBoundingClientRect()];
  return contains(control, words) && inner.top < outer.top + inner.height;
}

function listsOf(control: Element): Element[] {
  const root = control.getRootNode() as Document | ShadowRoot;
  const ids = [control, ...control.querySelectorAll('input')].flatMap((each) =>
    `${each.getAttribute('aria-controls') ?? ''} ${each.getAttribute('aria-owns') ?? ''}`.split(/\s+/).filter(Boolean),
  );
  return ids.flatMap((id) => root.getElementById?.(id) ?? document.getElementById(id) ?? []);
}

function filterOf(control: Element): Element | undefined {
  const takesText = (each: Element) => isField(each) && each.matches(':read-write') && each.checkVisibility();
  const own = takesText(control) ? control : findWithin(control, takesText)[0];
  const active = document.activeElement;
  // A popup's search box normally takes the focus when the popup opens.
  const searches =
    active && takesText(active) && active.matches('[type=search], [role=combobox], [role=searchbox], [aria-controls]');
  return own ?? (searches && isExpanded(control) ? active : undefined);
}

function isExpanded(control: Element): boolean {
  return control.ariaExpanded === 'true';
}

function isShown(element: Element): boolean {
  if (element.matches('[type=radio]')) return !!parentOf(element)?.checkVisibility();
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && isVisible(element);
}

function isChosen(option: Element): boolean {
  return checkedState(option) === true || option.ariaSelected === 'true';
}

/** The options that are chosen in a list of several choices. In other lists, `aria-selected` may be only a highlight. */
function chosenAmong(options: Option[]): Option[] {
  if (options.some(({ element }) => takesSeveral(element)))
    return options.filter(({ element }) => isChosen(element) && takesSeveral(element));
  // A menu may have several groups of radio items, each with its tick.
  const ticks = options.map(({ element, row }) => (roleOf(element).endsWith('radio') ? undefined : tickOf(row)));
  return current.ticksToggle || ticks.includes(false) ? options.filter((_, index) => ticks[index]) : [];
}

function takesSeveral(option: Element): boolean {
  const inMultiple = closest(option, (outer) => outer.ariaMultiSelectable === 'true') !== null;
  return inMultiple || option.matches('[role=menuitemcheckbox]');
}
