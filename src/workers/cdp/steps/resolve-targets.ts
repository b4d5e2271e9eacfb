import { describeLines } from '../../../core/description/describe.ts';
import { type Matches, matchDescription, nearestTo, type Purpose } from '../../../core/description/match.ts';
import { refIn } from '../../../core/description/parse.ts';
import { codedError, type PillionError } from '../../../core/fault.ts';
import { ancestorsOf, type Line, parentsOf } from '../../../core/page/line.ts';
import { definitionOf, type Step } from '../../../core/steps/definitions.ts';
import { quote } from '../../../core/text.ts';
import { awakeNow } from '../../../core/time.ts';
import { ignoreStale } from '../connection/errors.ts';
import type { Page } from '../page/page.ts';
import { refuseOutsideFiles } from '../page/require-document.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { whatIsMissing } from '../page/snapshot/missing.ts';
import { takeSnapshot } from '../page/snapshot/snapshot.ts';
import { requireReadyTab } from './run-step.ts';

/** How long an element may take to appear. */
const APPEAR_MS = 3000;
/** After another step, a doubtful match waits this long for a better one, such as the button of a dialog that is opening. */
const DOUBT_MS = 700;
const POLL_MS = 50;
const MAX_LISTED = { matches: 8, nearest: 4 };

/** A step whose descriptions have become refs, so that it passes the same checks and guards as any other. */
export interface Resolved {
  step: Step;
  /** The line that its `target` named. */
  line?: Line;
  /** The head's lines for the descriptions that gave only a part of a name. */
  notes: string[];
}

interface Search extends Purpose {
  /** An earlier step may still be changing the page. */
  patient: boolean;
  /** The line that the step used the last time that it was repeated. */
  last?: Line;
}

export async function resolveTargets(
  effects: StepEffects,
  step: Step,
  isFirst: boolean,
  last?: Line,
): Promise<Resolved> {
  const { target, to } = step;
  const { roles, mutates, onlyWaits } = definitionOf(step);
  if (onlyWaits) return { step, notes: [] };
  const { refOf } = effects.scope.page.refs;
  const notes: string[] = [];
  const lineOf = async (description: string, search: Search) => {
    const { lines, indexes, partial, line } = await find(effects, description, search);
    if (partial) notes.push(`matched ${list(effects.scope.page, lines, indexes)}`);
    return line;
  };
  const patient = !isFirst && !roles && !last;
  const line = target === undefined ? undefined : await lineOf(target, { roles, onlyLooks: !mutates, patient, last });
  const goal = to === undefined || refIn(to) ? to : refOf(await lineOf(to, { patient }));
  return { step: { ...step, target: undefined, ref: line ? refOf(line) : step.ref, to: goal }, line, notes };
}

async function find(effects: StepEffects, description: string, search: Search) {
  const { scope } = effects;
  let start = awakeNow();
  for (let looks = 1; ; looks++) {
    // The time that a page takes to arrive does not count.
    if (await requireReadyTab(effects)) start = awakeNow();
    const began = awakeNow();
    const { lines } = await takeSnapshot(scope.page);
    await refuseOutsideFiles(scope);
    const matches = await withoutCovered(scope.page, lines, matchDescription(lines, description, search));
    const { indexes, partial } = matches.indexes.length > 0 ? matches : renumbered(lines, search.last);
    const [line, rival] = indexes.map((index) => lines[index]);
    const patience = !line ? APPEAR_MS : search.patient && (partial || rival) ? DOUBT_MS : 0;
    if (patience === 0 || (looks > 1 && began - start >= patience)) {
      if (!line) throw notFound(scope.page, lines, description);
      if (rival) throw ambiguous(scope.page, lines, description, indexes);
      return { lines, indexes, partial, line };
    }
    // Pauses for as long as the snapshot took, so that a large page has time for its own work.
    await effects.until(awakeNow() + Math.max(POLL_MS, awakeNow() - began), () => false);
  }
}

/** A button that counts its clicks is still the one that was described. */
function renumbered(lines: Line[], last: Line | undefined): Matches {
  const pattern = ({ documentId, id, name }: Line) => `${documentId} ${id} ${name.replace(/\d+/g, '0')}`;
  const index = last ? lines.findIndex((line) => line.id === last.id && pattern(line) === pattern(last)) : -1;
  return { indexes: index < 0 ? [] : [index], partial: false };
}

/** Many dialogs cover the page without saying that they are modal, which only a hit test shows. */
async function withoutCovered(page: Page, lines: Line[], matches: Matches): Promise<Matches> {
  if (matches.indexes.length < 2) return matches;
  const parents = parentsOf(lines);
  const isInDialog = (index: number) =>
    ancestorsOf(parents, index).some((each) => lines[each]?.role.endsWith('dialog'));
  if (!matches.indexes.some(isInDialog)) return matches;
  const verdicts = await Promise.all(
    matches.indexes.map(async (index) => {
      const { documentId, id = 0 } = lines[index] ?? {};
      const injected = page.injectedScripts().find((each) => each.documentId === documentId);
      const aim = await injected?.call('aimAt', id, { evenDisabled: true }).catch(ignoreStale);
      return aim && 'fault' in aim ? aim.fault.code : 'reached';
    }),
  );
  const reached = matches.indexes.filter((_, at) => verdicts[at] === 'reached');
  const onlyDialog = reached.length > 0 && reached.every(isInDialog) && verdicts.includes('COVERED');
  const inReach = (index: number, at: number) => isInDialog(index) && verdicts[at] !== 'COVERED';
  return onlyDialog ? { ...matches, indexes: matches.indexes.filter(inReach) } : matches;
}

function ambiguous(page: Page, lines: Line[], description: string, indexes: number[]): PillionError {
  const more = indexes.length - MAX_LISTED.matches;
  const listed = list(page, lines, indexes.slice(0, MAX_LISTED.matches)) + (more > 0 ? `, and ${more} more` : '');
  const next = 'use one of these refs, or add a role or in "words of its row"';
  return codedError('AMBIGUOUS', `${indexes.length} elements match ${quote(description)}: ${listed}`, next);
}

function notFound(page: Page, lines: Line[], description: string): PillionError {
  const nearest = list(page, lines, nearestTo(lines, description).slice(0, MAX_LISTED.nearest));
  const missing = whatIsMissing(lines, page.refs.refOf);
  const nothing = missing.length > 0 ? 'nothing that can be seen now' : 'nothing';
  const what = `${nothing} matches ${quote(description)}${nearest && `; the nearest: ${nearest}`}`;
  const next = [
    ...(nearest ? ['use one of these refs if it is the one'] : []),
    ...(/^[#.[]\S/.test(description) ? ['give CSS as selector'] : []),
    'observe with a query, or first hover over its row or open its menu',
    ...missing,
  ];
  return codedError('NOT_FOUND', what, next.join('; '));
}

function list({ refs }: Page, lines: Line[], indexes: number[]): string {
  const described = describeLines(lines, indexes);
  return indexes
    .flatMap((index, at) => (lines[index] ? `${refs.refOf(lines[index])} ${described[at]}` : []))
    .join(', ');
}
