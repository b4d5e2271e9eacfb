import type { Line } from '../../../../core/page/line.ts';
import { withoutMarks } from '../../../../core/page/marks.ts';
import { rank } from './rank.ts';

// A line's extra states cost nothing in a plain report. They are shown to a caller who asks for them.

const MATCHES_ON_A_LINE = 10;
const MAX_EXTRA = 8000;

/** All that a query may find in a line. */
export function searchedText({ name, role, states, extra = '' }: Line): string {
  const plain = withoutMarks(name);
  return `${plain}\n${role === 'text' ? '' : role}\n${states}\n${extra}${plain === name ? '' : `\n${name}`}`;
}

/** The line with those of its extra states that match a query. */
export function withExtra(line: Line, query: string): Line {
  if (!line.extra) return line;
  const all = line.extra.split('\n');
  const found = rank(query, all).flatMap((index) => all[index] ?? []);
  return withStates(line, found, MATCHES_ON_A_LINE);
}

/** The line with as many of its extra states as fit in a report. */
export function withAllExtra(line: Line): Line {
  if (!line.extra) return line;
  const all = line.extra.split('\n');
  return withStates(line, all, line.extra.slice(0, MAX_EXTRA).split('\n').length);
}

function withStates(line: Line, states: string[], most: number): Line {
  const more = states.length > most ? [`moreMatches=${states.length - most}`] : [];
  return { ...line, states: [line.states, ...states.slice(0, most), ...more].join(' ').trim() };
}
