import { groupBy } from '../../../../core/group-by.ts';
import { endOf, HAS_REF, type Line } from '../../../../core/page/line.ts';

/** Which line of an earlier snapshot each line of a later one is. */
export interface Matching {
  /** For each later line, the index of the earlier one, or -1 if it is new. */
  earlier: number[];
  /** The later lines that were matched by words which several lines have, so that their place says nothing. */
  uncertain: Set<number>;
}

const keyOf = ({ documentId, flags, id, place }: Line) =>
  documentId * 2 ** 32 + (flags & HAS_REF ? id * 2 : place * 2 + 1);
const wordsOf = ({ role, name, states }: Line) => `${role}\n${name}\n${states}`;

/** Matches lines by their ref or DOM node. The same text in a new DOM node is the same line too. */
export function matchLines(before: Line[], after: Line[]): Matching {
  const unmatched = new Map(before.map((line, index) => [keyOf(line), index]));
  const earlier = after.map((line) => {
    const index = unmatched.get(keyOf(line)) ?? -1;
    unmatched.delete(keyOf(line));
    return index;
  });
  const byWords = (lines: Line[], indexes: Iterable<number>) =>
    groupBy(indexes, (index) => {
      const line = lines[index];
      return line && !(line.flags & HAS_REF) ? wordsOf(line) : undefined;
    });
  const gone = byWords(before, unmatched.values());
  const fresh = earlier.flatMap((old, index) => (old < 0 ? index : []));
  const uncertain = new Set<number>();
  for (const [words, indexes] of byWords(after, fresh)) {
    const twins = (words && gone.get(words)) || [];
    indexes.slice(0, twins.length).forEach((index, nth) => {
      earlier[index] = twins[nth] ?? -1;
      if (indexes.length + twins.length > 2) uncertain.add(index);
    });
  }
  return { earlier, uncertain };
}

/** Puts back the earlier lines of each frame that did not answer this time, since they are not known to be gone. */
export function withUnreadFrames(before: Line[], after: Line[]): Line[] {
  const isUnread = ({ role, states }: Line) => role === 'iframe' && /(^| )unreadable( |$)/.test(states);
  if (!after.some(isUnread)) return after;
  return after.flatMap((line) => {
    const index = isUnread(line) ? before.findIndex((old) => keyOf(old) === keyOf(line)) : -1;
    const deeper = line.depth - (before[index]?.depth ?? 0);
    const inner = index < 0 ? [] : before.slice(index + 1, endOf(before, index));
    return [line, ...inner.map((each) => ({ ...each, depth: each.depth + deeper }))];
  });
}

/** A line's name, or else the first words inside it, by which a row or a card is known. */
export function labelAt(lines: Line[], index: number): string {
  const inside = lines.slice(index + 1, Math.min(endOf(lines, index), index + 10));
  const names = inside.flatMap(({ name }) => name || []).slice(0, 3);
  return lines[index]?.name || shorten(names.join(' '));
}

export function shorten(text: string): string {
  const characters = [...text];
  return characters.length > 60 ? `${characters.slice(0, 59).join('')}…` : text;
}
