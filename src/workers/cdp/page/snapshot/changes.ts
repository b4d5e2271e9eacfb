import { CONTINUED, HAS_REF, IN_VIEW, type Line, parentsOf, type Snapshot } from '../../../../core/page/line.ts';
import { type LineWindow, renderBody, type Shown } from './body.ts';
import { labelAt, matchLines } from './match-lines.ts';
import { movesBetween } from './moves.ts';
import { removalsFrom } from './removals.ts';
import { viewChanges } from './view-changes.ts';

const NOTHING = 'nothing changed';
const NOTHING_BUT_CANVAS = `${NOTHING} -- but only a screenshot shows what is drawn on a canvas`;

const sameWords = (a: Line, b: Line) => a.name === b.name && a.states === b.states && a.role === b.role;

/** Writes the body of a report of changes. */
export function renderChanges(
  before: Snapshot,
  after: Snapshot,
  refOf: (line: Line) => string,
  window: LineWindow,
): string {
  const told = changesBetween(before.lines, after.lines);
  // These few lines come first, so that a long report does not cut them off.
  const shown = [...viewChanges(before, after, told), ...told];
  if (shown.length > 0) return `changes\n${renderBody(shown, refOf, window)}`;
  const hasCanvas = after.lines.some(({ states, flags }) => flags & IN_VIEW && /(^| )canvas( |$)/.test(states));
  return `changes\n${hasCanvas ? NOTHING_BUT_CANVAS : NOTHING}`;
}

/** Compares two snapshots' lines. New, changed and moved ones come first, in the page's order, then the removed ones. */
export function changesBetween(earlier: Line[], later: Line[]): Shown[] {
  const [before, after] = [withoutRestOfChanged(earlier, later), withoutRestOfChanged(later, earlier)];
  const matching = matchLines(before, after);
  const moves = movesBetween(before, after, matching);
  const differing = new Map<number, Shown>();
  let under = Number.POSITIVE_INFINITY;
  after.forEach((line, index) => {
    const [old, move] = [before[matching.earlier[index] ?? -1], moves.get(index)];
    if (line.depth <= under) under = Number.POSITIVE_INFINITY;
    // The text inside a new dialog or row is given even if it is not new, since it explains the controls.
    const explains = line.depth > under && !(line.flags & HAS_REF) && !!old && sameWords(old, line);
    if (!old || explains) differing.set(index, { line, mark: '+' });
    else if (move) {
      const moved = { ...line, name: labelAt(after, index), states: `${line.states} ${move.states}`.trim() };
      const note = move.unlisted ? `more ${move.unlisted} moved -- observe the page for their order` : undefined;
      differing.set(index, { line: moved, mark: '~', note });
    } else if (!sameWords(old, line)) differing.set(index, { line, mark: '~' });
    if (!old && line.flags & HAS_REF) under = Math.min(under, line.depth);
  });
  return [...reindent(after, differing), ...reindent(before, removalsFrom(before, new Set(matching.earlier)))];
}

/** If a field's own line shows that it has changed, the rest of its long value is left out: the caller often typed it. */
function withoutRestOfChanged(lines: Line[], others: Line[]): Line[] {
  if (!lines.some(({ states }) => states === CONTINUED)) return lines;
  let changed = false;
  return lines.filter((line, index) => {
    if (line.states === CONTINUED) return !changed;
    if (lines[index + 1]?.states !== CONTINUED) return true;
    const other = others.find(({ id, documentId }) => id === line.id && documentId === line.documentId);
    changed = !!other && !sameWords(line, other);
    return true;
  });
}

/** Indents a line only under those of its ancestors that are shown too. The keys of `shown` are indexes of `lines`. */
function reindent(lines: Line[], shown: Map<number, Shown>): Shown[] {
  if (shown.size === 0) return [];
  const parents = parentsOf(lines);
  const depths = new Map<number | undefined, number>();
  return [...shown].map(([index, each]) => {
    const depth = (depths.get(parents[index]) ?? -1) + 1;
    depths.set(index, depth);
    return { ...each, line: { ...each.line, depth } };
  });
}
