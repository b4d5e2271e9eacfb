import { ancestorsOf, endOf, IN_VIEW, ITEM, type Line, MODAL, parentsOf } from '../../../../core/page/line.ts';
import type { Shown } from './body.ts';
import { searchedText, withAllExtra, withExtra } from './extra.ts';
import { rank } from './rank.ts';

export const MATCHES_AT_ONCE = 12;
const MAX_ITEM_LINES = 30;

/** The topmost modal comes first: nothing else can be used until it is dealt with. */
export function modalFirst(lines: Line[]): Line[] {
  const start = lines.findLastIndex(({ flags }) => flags & MODAL);
  if (start < 0) return lines;
  const [end, depth] = [endOf(lines, start), lines[start]?.depth ?? 0];
  const modal = lines.slice(start, end).map((line) => ({ ...line, depth: line.depth - depth }));
  return [...modal, ...lines.slice(0, start), ...lines.slice(end)];
}

export function inViewport(lines: Line[]): Shown[] {
  const parents = parentsOf(lines);
  const visible = lines.flatMap(({ flags }, index) => (flags & IN_VIEW ? [...ancestorsOf(parents, index), index] : []));
  return pick(lines, visible);
}

/** The line at `index` with its descendants, ancestors and neighbours. */
export function around(lines: Line[], index: number): Shown[] {
  const indexes = [...surroundings(lines, parentsOf(lines), index), ...range(index, endOf(lines, index))];
  return pick(lines, indexes, index).map((each) => (each.withRef ? { ...each, line: withAllExtra(each.line) } : each));
}

/** The best matches from `offset` on, each with its surroundings, and how many there are in all. */
export function matching(lines: Line[], query: string, offset: number): { shown: Shown[]; total: number } {
  const parents = parentsOf(lines);
  const items: number[] = [];
  lines.forEach(({ flags }, index) => {
    items.push(flags & ITEM ? index : (items[parents[index] ?? -1] ?? -1));
  });
  const texts = lines.map(searchedText);
  const ranked = rank(query, texts, items);
  const shown: Shown[] = [];
  const done = new Set<number>();
  let open: number[] = [];
  for (const match of ranked.slice(offset, offset + MATCHES_AT_ONCE)) {
    if (done.has(match)) continue;
    const ancestors = ancestorsOf(parents, match);
    const own = range(match, Math.min(endOf(lines, match), match + MAX_ITEM_LINES));
    // An ancestor is written again only if another has come in between.
    const isNew = (index: number) => (ancestors.includes(index) ? !open.includes(index) : !done.has(index));
    const indexes = [...surroundings(lines, parents, match), ...own].filter(isNew);
    for (const index of indexes) done.add(index);
    shown.push(...pick(lines, indexes).map(({ line }) => ({ line: withExtra(line, query), withRef: true })));
    open = ancestors;
  }
  return { shown, total: ranked.length };
}

/** The ancestors, and the whole row or card if the line is in a small one, or else its neighbours. */
function surroundings(lines: Line[], parents: number[], index: number): number[] {
  const ancestors = ancestorsOf(parents, index);
  const item = ancestors.findLast((ancestor) => (lines[ancestor]?.flags ?? 0) & ITEM);
  if (item !== undefined && endOf(lines, item) - item <= MAX_ITEM_LINES)
    return [...ancestors, ...range(item, endOf(lines, item))];
  const isLeafBeside = (other: number) => parents[other] === parents[index] && parents[other + 1] !== other;
  return [...ancestors, ...[index - 1, endOf(lines, index)].filter(isLeafBeside)];
}

function pick(lines: Line[], indexes: number[], target?: number): Shown[] {
  const ordered = [...new Set(indexes)].sort((a, b) => a - b);
  return ordered.flatMap((index) => (lines[index] ? [{ line: lines[index], withRef: index === target }] : []));
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, step) => start + step);
}
