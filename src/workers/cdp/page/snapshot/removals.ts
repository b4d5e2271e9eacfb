import { groupBy } from '../../../../core/group-by.ts';
import { HAS_REF, type Line } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';
import type { Shown } from './body.ts';
import { labelAt, shorten } from './match-lines.ts';

/** This many removed lines are all listed. Of more, only a run of up to `SHORT_RUN` is. */
const FEW_LINES = 8;
const SHORT_RUN = 2;

type Entry = [index: number, shown: Shown];

/** The lines that have gone. A long run of them, such as a closed panel, is given by its first line and a count. */
export function removalsFrom(before: Line[], kept: Set<number>): Map<number, Shown> {
  const runs = runsOf(before, kept);
  const shown = (index: number): Entry[] => (before[index] ? [[index, { line: before[index], mark: '-' }]] : []);
  const all = runs.flat();
  if (all.length <= FEW_LINES) return new Map(all.flatMap(shown));
  const confusable = confusableAmong(before, all, kept);
  const entries = runs.flatMap((run): Entry[] => {
    const [first = 0, ...rest] = run;
    const line = before[first];
    if (!line || run.length <= SHORT_RUN) return run.flatMap(shown);
    const counted = rest.filter((index) => !confusable.has(index));
    const last = before[run.findLast((index) => before[index]?.name) ?? -1]?.name;
    const note = `more ${counted.length} lines${last ? ` -- through ${quote(shorten(last))}` : ''}`;
    const head: Shown = { line: { ...line, name: labelAt(before, first) }, mark: '-', note };
    return [[first, head], ...rest.filter((index) => confusable.has(index)).flatMap(shown)];
  });
  return new Map(entries);
}

/** A line that has survived inside a removed one has gone from there too, so it does not end a run. */
function runsOf(lines: Line[], kept: Set<number>): number[][] {
  const runs: number[][] = [];
  let open: number[] | undefined;
  let under = Number.POSITIVE_INFINITY;
  lines.forEach(({ depth }, index) => {
    if (depth <= under) under = Number.POSITIVE_INFINITY;
    if (kept.has(index)) {
      if (depth < under) open = undefined;
      return;
    }
    under = Math.min(under, depth);
    if (open) open.push(index);
    else {
      open = [index];
      runs.push(open);
    }
  });
  return runs;
}

/** A removed control is always named if it alone has the words of one that stays, as a dialog's Save button may. */
function confusableAmong(lines: Line[], removed: number[], kept: Set<number>): Set<number> {
  const wordsAt = (index: number) => {
    const line = lines[index];
    return line?.name && line.flags & HAS_REF ? `${line.role}\n${line.name}` : '';
  };
  const staying = new Set([...kept].map(wordsAt));
  const alone = [...groupBy(removed, wordsAt)].filter(
    ([words, all]) => words && all.length === 1 && staying.has(words),
  );
  return new Set(alone.flatMap(([, all]) => all).slice(0, SHORT_RUN));
}
