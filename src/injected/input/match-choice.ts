import { quote } from '../../core/text.ts';
import { refuse } from '../refusal.ts';
import { tidy } from '../text.ts';
import { childrenOf, isElement, isText, wrappersOf } from '../tree.ts';
import { labelOf } from './label.ts';

export interface ListOption {
  /** The option's full label, followed by any shorter forms, such as its first line. */
  labels: string[];
  value: string | null;
  disabled: boolean;
}

export const OPTIONS = '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]';
const MAX_LISTED = 30;

/** Matches by label, then by value, then by label ignoring case and typography. A partial match would be a guess, so none is made. */
export function matchChoice<Found extends ListOption>(choices: Found[], given: string): Found | undefined {
  const wanted = tidy(given);
  const exact = [({ labels }: Found) => labels[0] === wanted, ({ value }: Found) => value === given];
  for (const test of exact) {
    const found = choices.filter(test);
    if (found.length > 0) return found.find(({ disabled }) => !disabled) ?? found[0];
  }
  const near = choices.filter(({ labels }) => labels.some((label) => plain(label) === plain(wanted)));
  return near.length === 1 ? near[0] : undefined;
}

export function refuseChoice(list: Element, given: string, choices: ListOption[], found?: ListOption): never {
  const labels = [...new Set(choices.flatMap(({ labels: [label], disabled }) => (disabled ? [] : (label ?? []))))];
  const isLike = (label: string) => plain(label).includes(plain(given));
  const listed = [...labels.filter(isLike), ...labels.filter((label) => !isLike(label))].slice(0, MAX_LISTED);
  const more = labels.length > listed.length ? ` and ${labels.length - listed.length} more` : '';
  const offered = `choose from [${listed.map((label) => quote(label, 80))}]${more}`;
  const next = labels.length > 0 ? offered : 'click it, and observe what it offers';
  if (found) refuse('DISABLED', `the option ${quote(given, 80)} of ${labelOf(list)} is disabled`, next);
  refuse('NOT_FOUND', `${labelOf(list)} has no option ${quote(given, 80)}`, next);
}

/** The text with which a control shows its selection. That may be beside it, so small wrappers are read too. */
export function shownBy(control: Element, lists: Element[]): string {
  let surface = control;
  for (const outer of wrappersOf(control, 4)) {
    if (outer.getBoundingClientRect().height > control.clientHeight + 60) break;
    surface = outer;
  }
  const words = (node: Node): string => {
    if (isText(node)) return node.data;
    if (!isElement(node) || node.matches(`${OPTIONS}, [aria-live], style, script, [type=password]`)) return '';
    if (lists.includes(node)) return '';
    if (node instanceof HTMLInputElement) return node.value;
    return getComputedStyle(node).display === 'none' ? '' : childrenOf(node).map(words).join(' ');
  };
  return tidy(words(surface));
}

/** Lower case, with the quotes and dashes that a keyboard has. */
function plain(label: string): string {
  return label
    .replace(/[‘’‚ʼ´`′]/g, "'")
    .replace(/[“”„«»″]/g, '"')
    .replace(/[\p{Pd}\u2212]/gu, '-')
    .normalize('NFKC')
    .toLowerCase();
}
