import { groupBy } from '../../../../core/group-by.ts';
import { type Line, MODAL, parentsOf } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';
import { labelAt, type Matching, shorten } from './match-lines.ts';

/** If more of a list's items than this have moved, its new order says more than each one's new neighbour. */
const FEW_MOVES = 3;
const MAX_IN_ORDER = 10;

/** A line that has moved. `unlisted` counts the lines after it that have been reordered too. */
export interface Move {
  states: string;
  unlisted?: number;
}

/** Finds the fewest lines whose moving explains the new order, by their index in `after`. */
export function movesBetween(before: Line[], after: Line[], matching: Matching): Map<number, Move> {
  const moves = new Map<number, Move>();
  // A modal comes first in a snapshot wherever it lies, so its place says nothing.
  const earlier = matching.earlier.map((old, index) =>
    matching.uncertain.has(index) || ((after[index]?.flags ?? 0) | (before[old]?.flags ?? 0)) & MODAL ? -1 : old,
  );
  const kept = earlier.flatMap((old, index) => (old < 0 ? [] : index));
  const oldOf = (index = -1) => earlier[index] ?? -1;
  const isInPlace = (index: number, nth: number) =>
    oldOf(index) > oldOf(kept[nth - 1]) && before[oldOf(index)]?.depth === after[index]?.depth;
  if (kept.every(isInPlace)) return moves;

  const oldIndexes = new Set(matching.earlier);
  const oldParents = keptParents(before, (index) => oldIndexes.has(index));
  const parents = keptParents(after, (index) => (matching.earlier[index] ?? -1) >= 0);
  const quoted = (index: number) => quote(shorten(labelAt(after, index)));
  const directParents = parentsOf(after);
  for (const [parent, siblings] of groupBy(kept, (index) => parents[index] ?? -1)) {
    const stayed = new Set(siblings.filter((index) => oldParents[oldOf(index)] === (matching.earlier[parent] ?? -1)));
    const still = longestInOrder([...stayed], oldOf);
    const moved = siblings.filter((index) => !still.has(index));
    if (moved.length > FEW_MOVES) {
      const displaced = displacedAmong(siblings, oldOf, moved);
      displaced.slice(0, MAX_IN_ORDER).forEach((index, nth) => {
        moves.set(index, { states: 'moved', unlisted: nth === MAX_IN_ORDER - 1 ? displaced.length - nth - 1 : 0 });
      });
      continue;
    }
    for (const index of moved) {
      const beside = directParents.flatMap((each, other) => (each === directParents[index] ? other : []));
      const [previous, next] = [beside[beside.indexOf(index) - 1], beside[beside.indexOf(index) + 1]];
      const place =
        previous === undefined ? next !== undefined && `before=${quoted(next)}` : `after=${quoted(previous)}`;
      const into = !stayed.has(index) && parent >= 0 && `in=${quoted(parent)}`;
      moves.set(index, { states: ['moved', into, place].filter(Boolean).join(' ') });
    }
  }
  return moves;
}

/** Each line's nearest ancestor that both snapshots have, because a container's line may come and go around it. */
function keptParents(lines: Line[], isKept: (index: number) => boolean): number[] {
  const nearest: number[] = [];
  for (const parent of parentsOf(lines)) nearest.push(parent < 0 || isKept(parent) ? parent : (nearest[parent] ?? -1));
  return nearest;
}

/** The siblings from the first to the last one that is no longer at its old position among them. */
function displacedAmong(siblings: number[], oldOf: (index: number) => number, moved: number[]): number[] {
  const oldOrder = siblings.toSorted((a, b) => oldOf(a) - oldOf(b));
  const movedSet = new Set(moved);
  const differs = (index: number, nth: number) => oldOrder[nth] !== index || movedSet.has(index);
  return siblings.slice(siblings.findIndex(differs), siblings.findLastIndex(differs) + 1);
}

/** The longest subsequence of the items whose ranks increase. */
function longestInOrder(items: number[], rankOf: (item: number) => number): Set<number> {
  const ends: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const item of items) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rankOf(ends[middle] ?? -1) < rankOf(item)) low = middle + 1;
      else high = middle;
    }
    previous.set(item, ends[low - 1]);
    ends[low] = item;
  }
  const found = new Set<number>();
  for (let item = ends.at(-1); item !== undefined; item = previous.get(item)) found.add(item);
  return found;
}
