import type { Content } from '../../core/page/content.ts';
import type { Undrawn } from '../../core/page/line.ts';
import type { Visibility } from '../visibility.ts';
import { type List, RowCollector } from './collect-rows.ts';
import { paneOf, undrawnIn } from './detect.ts';
import { SectionRevealer } from './reveal.ts';

// `read` reads a document. If that leaves something out which scrolling could show, the worker calls `collectMore` until
// it is done, reads the document again, and ends with `stopCollecting`.

/** What a reading could not include. */
export interface LeftOut {
  kinds: Undrawn[];
  /** For each list that was collected only in part, the share that was. */
  shares: number[];
}

/** What one reading has found to be undrawn. */
function noFindings() {
  return {
    kinds: new Set<Undrawn>(),
    sections: [] as Element[],
    /** The virtual lists by their panes. A pane has none if only some of its rows were asked for. */
    lists: new Map<Element, List[]>(),
    checkedAncestors: new WeakSet<Visibility>(),
  };
}

let found = noFindings();
const collectors = new Map<Element, RowCollector>();
const revealers: SectionRevealer[] = [];
const tried = new Set<Element>();
let waiting: (RowCollector | SectionRevealer)[] = [];

export function startReading(): void {
  found = noFindings();
}

export function noteUndrawn(visibility: Visibility): void {
  const kind = undrawnIn(visibility);
  if (kind === 'transparent') found.sections.push(visibility.element);
  if (kind && kind !== 'partial') found.kinds.add(kind);
  noteList(visibility);
}

/** For a reading of one element, which may be a row or a list of a pane further out. */
export function noteUndrawnAround(parent: Visibility | undefined): void {
  if (!parent || found.checkedAncestors.has(parent)) return;
  found.checkedAncestors.add(parent);
  noteUndrawnAround(parent.parent);
  // What an ancestor hides or cuts off need not be in the element, so only a list counts.
  undrawnIn(parent);
  noteList(parent);
}

function noteList(visibility: Visibility): void {
  const pane = paneOf(visibility);
  if (pane && !found.lists.has(pane)) found.lists.set(pane, []);
}

/** The rows that were collected for an element, if it is a virtual list. `reader` is asked how to read a row of it. */
export function collectedRows(visibility: Visibility, reader: () => List['read']): Content[] | undefined {
  const { element } = visibility;
  for (const { lists } of collectors.values())
    for (const list of lists) if (list.element === element && list.last) return [...list.contents];
  const pane = paneOf(visibility);
  if (pane) found.lists.get(pane)?.push({ element, read: reader(), contents: [] });
  return undefined;
}

/** What the latest reading left out, and whether `collectMore` may get some of that. */
export function leftOut(): LeftOut & { collectable: boolean } {
  const uncollected = [...found.lists].filter(([pane]) => !collectors.has(pane));
  return {
    kinds: [...found.kinds, ...(uncollected.length > 0 ? (['partial'] as const) : [])],
    shares: [...collectors.values()].filter(({ complete }) => !complete).map(({ share }) => share),
    collectable: uncollected.some(([, lists]) => lists.length > 0) || found.sections.some((each) => !tried.has(each)),
  };
}

/** Scrolls one step further, and returns whether to go on. A list is left once it has given `enough` characters. */
export async function collectMore(enough: number | null): Promise<boolean> {
  if (waiting.length === 0) waiting = plan();
  const [current] = waiting;
  const satisfied = current instanceof RowCollector && current.characters > (enough ?? Infinity);
  if (satisfied || !(await current?.step())) waiting.shift();
  return waiting.length > 0;
}

/** Scrolls everything back to where it was, and forgets the rows. */
export async function stopCollecting(): Promise<void> {
  const moved = [...revealers.splice(0), ...collectors.values()].sort((a, b) => b.began - a.began);
  collectors.clear();
  tried.clear();
  waiting = [];
  for (const each of moved) await each.restore();
}

function plan(): (RowCollector | SectionRevealer)[] {
  const sections = found.sections.filter((each) => !tried.has(each));
  for (const section of sections) tried.add(section);
  const revealer = new SectionRevealer(sections);
  revealers.push(revealer);
  const fresh = [...found.lists].flatMap(([pane, [first, ...others]]) => {
    if (!first || collectors.has(pane)) return [];
    const collector = new RowCollector(pane, [first, ...others]);
    collectors.set(pane, collector);
    return [collector];
  });
  return [revealer, ...fresh];
}
