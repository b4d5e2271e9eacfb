import { contains } from '../tree.ts';
import { keysOf, type Meaning, meaningsOf } from './meaning.ts';
import type { Seen } from './seen.ts';

// Which of today's nodes is the one that an earlier report showed. When in doubt, it is a new one.

interface Known extends Omit<Meaning, 'node'> {
  id: number;
  element: Element;
  role: string;
  name: string;
  control?: boolean;
}

let lastId = 0;
let route = '';
/** What the last look found, by id and by meaning. `null` marks a meaning that several had. */
let present = new Map<number, Known>();
let byMeaning = new Map<string, Known | null>();
/** An element that is out of sight for a while is the same when it is back. */
const byElement = new WeakMap<Element, Known[]>();
let touched: Element[] = [];

export function presentElement(id: number): Element | undefined {
  return present.get(id)?.element;
}

/** How the last look described an element, if it did. */
export function lastSeen(element: Element): Pick<Known, 'name' | 'control'> | undefined {
  const known = byElement.get(element)?.[0];
  return known && present.get(known.id) === known ? known : undefined;
}

/** What the agent acts on is expected to change, and the next report says how. */
export function touch(element: Element): void {
  touched = [...touched.slice(-50), element];
}

export function forgetTouches(): void {
  touched = [];
}

/** Gives each node its id. */
export function identify(nodes: Seen[]): void {
  const meanings = meaningsOf(nodes);
  const counts = new Map<string, number>();
  for (const { whole } of meanings) counts.set(whole, (counts.get(whole) ?? 0) + 1);
  const sameRoute = route === location.pathname + location.hash;
  route = location.pathname + location.hash;

  const taken = new Set<number>();
  const assign = (find: (meaning: Meaning, old: Known | undefined) => Known | false | null | undefined) => {
    for (const meaning of meanings) {
      const { node } = meaning;
      const found = node.id === 0 && find(meaning, byElement.get(node.element)?.[node.slot]);
      if (!found || taken.has(found.id)) continue;
      taken.add(found.id);
      node.id = found.id;
    }
  };
  // The same element with the same meaning; then another element with a meaning that only one had and has.
  assign(({ whole }, old) => old?.whole === whole && old);
  assign(
    ({ whole, own, context }) =>
      sameRoute && counts.get(whole) === 1 && (context.length > 0 || /\n.+\n/.test(own)) && byMeaning.get(whole),
  );
  // Then the same element, a little changed, unless its old or new meaning is or was another's: that is recycling.
  const shared = sharedOpenings(meanings);
  assign(
    (meaning, old) =>
      old && !counts.has(old.whole) && !byMeaning.has(meaning.whole) && isStill(old, meaning, shared) && old,
  );

  present = new Map();
  byMeaning = new Map();
  for (const { node, own, context, whole, item } of meanings) {
    node.id ||= ++lastId;
    const { id, element, role, name, control } = node;
    const known = { id, element, role, name, control, own, context, whole, item };
    const slots = byElement.get(node.element) ?? [];
    slots[node.slot] = known;
    byElement.set(node.element, slots);
    present.set(known.id, known);
    byMeaning.set(whole, byMeaning.has(whole) ? null : known);
  }
}

/** The words with which more than one row begins. */
function sharedOpenings(meanings: Meaning[]): Set<string | undefined> {
  const rows = new Map<string | undefined, Element>();
  const shared = new Set<string | undefined>();
  for (const { item, context } of meanings) {
    if (!item) continue;
    if ((rows.get(context[0]) ?? item) !== item) shared.add(context[0]);
    rows.set(context[0], item);
  }
  return shared;
}

function isStill(old: Known, { node, own, context, item }: Meaning, shared: Set<string | undefined>): boolean {
  if (old.role !== node.role) return false;
  const used = touched.includes(node.element);
  const sameContext = old.context.join('\n') === context.join('\n');
  // A button that was just pressed may say something new: "Pause" for "Play".
  if (old.own !== own) return used && sameContext && node.role !== 'link' && node.role !== 'text';
  if (!item || !old.item) return used && !item && !old.item && node.role !== 'button';
  const rowUsed = touched.some((element) => contains(item, element));
  const onlyFields = context.every((words, index) => words.startsWith('value=') || words === old.context[index]);
  if (rowUsed && onlyFields) return true;
  if (context[0] === undefined || context[0] !== old.context[0]) return false;
  // A row that keeps its key and most of its words has only answered what was done in it.
  const kept = old.context.filter((words) => context.includes(words)).length;
  if (rowUsed && keysOf(item).length > 0 && kept * 2 > old.context.length) return true;
  // Among rows that begin alike, a small number may be all that tells them apart.
  const plain = (all: string[]) => (shared.has(context[0]) ? all : all.map(withoutCounts));
  const [before, after] = [plain(old.context), plain(context)];
  return before.every((words) => after.includes(words)) || after.every((words) => before.includes(words));
}

/** A quantity or an age changes while a row stays itself. A long number, or one after #, names it. */
function withoutCounts(words: string): string {
  return words.replace(/(?<![\d#\p{L}-])\d{1,2}(?!\d)/gu, '0');
}
