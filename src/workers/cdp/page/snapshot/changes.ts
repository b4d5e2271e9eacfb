import { HAS_REF, type Line, parentsOf } from '../../../../core/page/line.ts';
import { type LineWindow, renderBody, type Shown } from './body.ts';

const keyOf = ({ documentId, flags, id, place }: Line) =>
  documentId * 2 ** 32 + (flags & HAS_REF ? id * 2 : place * 2 + 1);
const wordsOf = ({ role, name, states }: Line) => `${role}\n${name}\n${states}`;
const sameWords = (a: Line, b: Line) => a.name === b.name && a.states === b.states && a.role === b.role;

/** Compares two snapshots. New and changed lines come first, in the page's order, then the removed ones. */
export function changesBetween(before: Line[], after: Line[]): Shown[] {
  const unmatched = new Map(before.map((line) => [keyOf(line), line]));
  const differing: Shown[] = [];
  for (const line of after) {
    const old = unmatched.get(keyOf(line));
    unmatched.delete(keyOf(line));
    if (!old || !sameWords(old, line)) differing.push({ line, mark: old ? '~' : '+' });
  }

  // The same text in a new DOM node is no change.
  const gone = new Map<string, Line[]>();
  for (const line of [...unmatched.values()].filter(({ flags }) => !(flags & HAS_REF))) {
    const same = gone.get(wordsOf(line));
    if (same) same.push(line);
    else gone.set(wordsOf(line), [line]);
  }
  const fresh = differing.filter(({ line, mark }) => {
    const twin = mark === '+' && !(line.flags & HAS_REF) && gone.get(wordsOf(line))?.pop();
    return !(twin && unmatched.delete(keyOf(twin)));
  });

  const removed = [...unmatched.values()].map((line): Shown => ({ line, mark: '-' }));
  return [...reindent(after, withContext(after, fresh)), ...reindent(before, removed)];
}

/** Adds the text inside a new dialog or row, even if it is not new, since it explains the controls. */
function withContext(lines: Line[], changed: Shown[]): Shown[] {
  const marks = new Map(changed.map(({ line, mark }) => [line, mark]));
  let under = Number.POSITIVE_INFINITY;
  return lines.flatMap((line): Shown[] => {
    if (line.depth <= under) under = Number.POSITIVE_INFINITY;
    const mark = marks.get(line) ?? (line.depth > under && !(line.flags & HAS_REF) ? '+' : undefined);
    if (mark === '+' && line.flags & HAS_REF) under = Math.min(under, line.depth);
    return mark ? [{ line, mark }] : [];
  });
}

/** Indents a line only under those of its ancestors that are shown too. */
function reindent(lines: Line[], shown: Shown[]): Shown[] {
  if (shown.length === 0) return shown;
  const listed = new Set(shown.map(({ line }) => line));
  const parents = parentsOf(lines);
  const depths = new Map<Line | undefined, number>();
  lines.forEach((line, index) => {
    const parent = lines[parents[index] ?? -1];
    if (listed.has(line)) depths.set(line, (depths.get(parent) ?? -1) + 1);
  });
  return shown.map(({ line, mark }) => ({ line: { ...line, depth: depths.get(line) ?? 0 }, mark }));
}

export function renderChanges(
  before: Line[],
  after: Line[],
  refOf: (line: Line) => string,
  window: LineWindow,
): string {
  return `changes\n${renderBody(changesBetween(before, after), refOf, window)}`.trimEnd();
}
