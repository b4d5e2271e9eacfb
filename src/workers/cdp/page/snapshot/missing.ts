import { type Line, UNDRAWN, type Undrawn } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';

type Kind = Undrawn | 'unreadable';

const REFS_NAMED = 3;

const EXPLANATIONS: Record<Kind, (refs: string) => string> = {
  partial: (refs) =>
    `only the rows near the scroll position are drawn in ${refs}: scroll there, or read gives them all`,
  partialColumns: (refs) => `only the columns near the scroll position are drawn in ${refs}: scroll there with dx`,
  transparent: (refs) => `content that is invisible now may show at ${refs}: scroll to it, or read gives it`,
  clipped: (refs) => `text is cut off in ${refs}: scroll or expand it, or observe with includeHidden`,
  unreadable: (refs) => `the frame ${refs} did not answer, so its content is unknown: observe again`,
};

const STATE = new RegExp(`(?:^| )(${[...UNDRAWN, 'unreadable'].join('|')})(?= |$)`);

/** Says in sentences what a snapshot lacks, and how to get it. Only Pillion's own words and refs are in them. */
export function whatIsMissing(lines: Line[], refOf: (line: Line) => string): string[] {
  const byKind = new Map<Kind, Line[]>();
  for (const line of lines) {
    const kind = kindOf(line);
    if (kind) byKind.set(kind, [...(byKind.get(kind) ?? []), line]);
  }
  return [...byKind].map(([kind, found]) => {
    const others = found.length > REFS_NAMED ? ` and ${found.length - REFS_NAMED} more` : '';
    return EXPLANATIONS[kind](found.slice(0, REFS_NAMED).map(refOf).join(', ') + others);
  });
}

/** The head lines for what a snapshot lacks, but for the kinds of which the report `before` has already told. */
export function noticesOfMissing(lines: Line[], before: Line[], refOf: (line: Line) => string): string[] {
  const told = new Set(before.map(kindOf));
  const untold = lines.filter((line) => kindOf(line) && !told.has(kindOf(line)));
  return whatIsMissing(untold, refOf).map((sentence) => `notice ${quote(sentence, 300)}`);
}

export function noMatches(searched: Line[]): string {
  return searched.some(kindOf)
    ? 'more 0 matches in what is drawn -- the rest is unknown; see the notice'
    : 'more 0 matches -- try other words, or observe without a query';
}

export function hasUnreadableFrame(lines: Line[]): boolean {
  return lines.some((line) => kindOf(line) === 'unreadable');
}

function kindOf({ states }: Line): Kind | undefined {
  // A quoted value is the page's text, and may hold any word.
  if (!states || !STATE.test(states)) return undefined;
  return STATE.exec(states.replace(/"(?:[^"\\]|\\.)*"/g, ''))?.[1] as Kind | undefined;
}
