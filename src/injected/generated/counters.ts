import { briefCache } from '../brief-cache.ts';
import { childrenOf, isElement, pathOf } from '../tree.ts';
import { mayGenerateText } from './candidates.ts';

// No API gives a CSS counter's value, so it is worked out here: https://www.w3.org/TR/css-lists-3/#auto-numbering

export type Pseudo = '::before' | '::after' | '::marker';

/** The values of the nested counters of one name at a pseudo-element, from the outermost to the innermost. */
export function counterValues(element: Element, pseudo: Pseudo, name: string): number[] {
  const items = name === 'list-item' ? pathOf(element).filter(isListItem) : [];
  if (items.length > 0) return items.reverse().map(ordinalOf);
  return countersIn(element.ownerDocument).get(element)?.[pseudo]?.get(name) ?? [0];
}

/** A list item's number. */
export function ordinalOf(item: Element): number {
  const list = item.parentElement?.closest('ol, ul, menu') ?? item.parentElement;
  return (list && ordinalsIn(list).get(item)) ?? 1;
}

const ordinalsIn = briefCache((list: Element) => {
  const items = itemsOf(list);
  const step = list instanceof HTMLOListElement && list.reversed ? -1 : 1;
  const first = list instanceof HTMLOListElement && list.hasAttribute('start') ? list.start : undefined;
  const reset = changesIn(getComputedStyle(list).counterReset).get('list-item');
  let value = reset ?? (first ?? (step < 0 ? items.length : 1)) - step;
  const ordinals = new Map<Element, number>();
  for (const item of items) {
    const { counterSet, counterIncrement } = getComputedStyle(item);
    const given = item instanceof HTMLLIElement && item.hasAttribute('value') ? item.value : undefined;
    value += changesIn(counterIncrement).get('list-item') ?? step;
    value = changesIn(counterSet).get('list-item') ?? given ?? value;
    ordinals.set(item, value);
  }
  return ordinals;
});

function itemsOf(parent: Element): Element[] {
  return childrenOf(parent)
    .filter(isElement)
    .flatMap((child) => {
      if (isListItem(child)) return child;
      return child.matches('ol, ul, menu') || getComputedStyle(child).display === 'none' ? [] : itemsOf(child);
    });
}

function isListItem(element: Element): boolean {
  return getComputedStyle(element).display.includes('list-item');
}

interface Counter {
  name: string;
  value: number;
}

/** The counters at each pseudo-element that shows one. This walks the whole document, so only such a one asks for it. */
const countersIn = briefCache((document: Document) => {
  const found = new Map<Element, Partial<Record<Pseudo, Map<string, number[]>>>>();
  /** The counters in scope, outermost first. Those from the index `siblings` on were made by earlier siblings. */
  const scope: Counter[] = [];
  const innermost = (name: string) => scope.findLast((counter) => counter.name === name);

  function create(name: string, value: number, siblings: number): Counter {
    const earlier = scope.findLastIndex((counter) => counter.name === name);
    if (earlier >= siblings) scope.splice(earlier, 1);
    const counter = { name, value };
    scope.push(counter);
    return counter;
  }

  function apply({ counterReset, counterIncrement, counterSet }: CSSStyleDeclaration, siblings: number): void {
    for (const [name, value] of changesIn(counterReset)) create(name, value, siblings);
    for (const [name, by] of changesIn(counterIncrement)) (innermost(name) ?? create(name, 0, siblings)).value += by;
    for (const [name, value] of changesIn(counterSet)) (innermost(name) ?? create(name, 0, siblings)).value = value;
  }

  function enterPseudo(element: Element, pseudo: Pseudo, siblings: number): void {
    const style = getComputedStyle(element, pseudo);
    if (/^(none|normal)$/.test(style.content) || style.display === 'none') return;
    apply(style, siblings);
    if (!style.content.includes('counter')) return;
    const values = new Map<string, number[]>();
    for (const { name, value } of scope) values.set(name, [...(values.get(name) ?? []), value]);
    found.set(element, { ...found.get(element), [pseudo]: values });
  }

  function enter(element: Element, siblings: number): void {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    if (display !== 'contents') apply(style, siblings);
    const children = scope.length;
    const generates = mayGenerateText(element);
    if (generates && display.includes('list-item')) enterPseudo(element, '::marker', children);
    if (generates) enterPseudo(element, '::before', children);
    for (const child of childrenOf(element)) if (isElement(child)) enter(child, children);
    if (generates) enterPseudo(element, '::after', children);
    scope.length = children;
    // A later sibling inherits a counter only if its parent has none of that name.
    const own = scope.splice(siblings);
    scope.push(...own.filter(({ name }) => !innermost(name)));
  }

  enter(document.documentElement, 0);
  return found;
});

const NO_CHANGES = new Map<string, number>();

/** Reads a computed `counter-reset`, `counter-increment` or `counter-set`, in which each name has its number. */
function changesIn(value: string): Map<string, number> {
  if (value === 'none') return NO_CHANGES;
  return new Map([...value.matchAll(/(\S+) (-?\d+)/g)].map(([, name = '', amount]) => [name, Number(amount)]));
}
