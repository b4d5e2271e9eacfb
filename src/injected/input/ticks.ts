import { childrenOf, closest, findWithin, isText, parentOf } from '../tree.ts';

// Many lists of several choices have no ARIA states, and show what is chosen only by a tick beside the option.

export const TICK_CHARACTERS = /[✓✔☑🗸]/u;
/** Icon sets agree on this word, as in "fa-check", "octicon-check" and "CheckIcon". */
const TICK_NAME = /(?<![a-z])([Cc]heck(mark)?|[Tt]ick)(?![a-z])/;
const NAMING_ATTRIBUTES = ['class', 'href', 'src', 'data-icon', 'data-testid', 'aria-label', 'alt'];

/** The whole line of a list that an option's words are in. */
export function rowOf(option: Element, list: Element | undefined): Element {
  if (option.role) return option;
  const row = closest(option, (outer) => outer === list || outer.matches('a, li, label, button, [data-value]'));
  if (row && row !== list && list?.contains(row)) return row;
  const words = (element: Element | null) => element?.textContent.replace(TICK_CHARACTERS, '').trim();
  return closest(option, (outer) => words(parentOf(outer)) !== words(option)) ?? option;
}

/** Whether the row's tick shows. `undefined` if it has none, not even a hidden one. */
export function tickOf(row: Element): boolean | undefined {
  const box = row.querySelector('input[type=checkbox]');
  if (box instanceof HTMLInputElement) return box.checked;
  const marks = findWithin(row, isTick);
  const isDrawn = (mark: Element) => mark.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  if (marks.some(isDrawn) || drawsTick(row)) return true;
  return marks.length > 0 ? false : undefined;
}

function isTick(element: Element): boolean {
  const named = NAMING_ATTRIBUTES.some((name) => TICK_NAME.test(element.getAttribute(name) ?? ''));
  // A wrapper of that name may always show, so the icon in it decides.
  const isIcon = element instanceof SVGElement || element.childElementCount === 0;
  return drawsTick(element) || (named && isIcon && !element.textContent.trim());
}

function drawsTick(element: Element): boolean {
  const isShownTick = (part: string) => {
    const { content, display, visibility, opacity } = getComputedStyle(element, part);
    return TICK_CHARACTERS.test(content) && display !== 'none' && visibility === 'visible' && opacity !== '0';
  };
  const written = childrenOf(element).some((child) => isText(child) && TICK_CHARACTERS.test(child.data));
  return written || ['::before', '::after'].some(isShownTick);
}
