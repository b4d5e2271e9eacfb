import { contains } from '../tree.ts';
import { type Gist, keysOf, type Meaning, meaningsOf, sameContext, sameThing, wholeOf } from './meaning.ts';
import type { Seen } from './seen.ts';

// Which of today's nodes is the one that an earlier report showed. When in doubt, it is a new one.

interface Known extends Gist {
  id: number;
  element: Element;
  control: boolean;
}

let lastId = 0;
let route = '';
/** What the last look found, by id. */
let present = new Map<number, Known>();
/** An element that is out of sight for a while is the same when it is back. */
const byElement = new WeakMap<Element, { place: number; slots: Known[] }>();
let lastPlace = 0;
let touched: Element[] = [];

export function presentElement(id: number): Element | undefined {
  return present.get(id)?.element;
}

/** How the last look described an element, if it did. */
export function lastSeen(element: Element): Pick<Known, 'name' | 'control'> | undefined {
  const known = byElement.get(element)?.slots[0];
  return known && present.get(known.id) === known ? known : undefined;
}

/** What the agent acts on is expected to change, and the next report says how. */
export function touch(element: Element): void {
  touched = [...touched.slice(-50), element];
}

export function forgetTouches(): void {
  touched = [];
}

/** Gives each node its id and its place. */
export function identify(nodes: Seen[]): void {
  const meanings = meaningsOf(nodes);
  const sameRoute = route === location.pathname + location.hash;
  route = location.pathname + location.hash;

  // First the same element with the same meaning, which on most looks is nearly all of them.
  const now = new Map<number, Known>();
  const open: Open[] = [];
  for (const meaning of meanings) {
    const { node } = meaning;
    const { place, slots } = recordOf(node.element);
    const old = slots[node.slot];
    node.place = place;
    if (old && sameThing(old, meaning) && sameContext(old, meaning) && !now.has(old.id)) {
      node.id = old.id;
      old.control = node.control;
      old.item = meaning.item;
      now.set(old.id, old);
    } else open.push({ meaning, old, slots });
  }
  if (open.length > 0 && lastId > 0) recognise(open, meanings, new Set(now.keys()), sameRoute);

  for (const { meaning, slots } of open) {
    const { node, role, name, address, context, item } = meaning;
    node.id ||= ++lastId;
    const known = { id: node.id, element: node.element, control: node.control, role, name, address, context, item };
    slots[node.slot] = known;
    now.set(known.id, known);
  }
  present = now;
}

/** A node that has no id yet, with what was in its slot. */
interface Open {
  meaning: Meaning;
  old?: Known;
  slots: Known[];
}

function recordOf(element: Element) {
  let record = byElement.get(element);
  if (!record) {
    record = { place: ++lastPlace, slots: [] };
    byElement.set(element, record);
  }
  return record;
}

/** Gives the ids that are not `taken` to the nodes that have moved or changed. */
function recognise(open: Open[], meanings: Meaning[], taken: Set<number>, sameRoute: boolean): void {
  // Only what has one of these names can share a meaning with them.
  const names = new Set(open.flatMap(({ meaning, old }) => [meaning.name, old?.name]));
  const [has, had] = [byWhole(meanings, names), byWhole(present.values(), names)];
  const assign = (find: (each: Open, whole: string) => Known | false | null | undefined) => {
    for (const each of open) {
      const found = each.meaning.node.id === 0 && find(each, wholeOf(each.meaning));
      if (!found || taken.has(found.id)) continue;
      taken.add(found.id);
      each.meaning.node.id = found.id;
    }
  };
  // Another element with a meaning that only one had and has.
  assign(
    ({ meaning: { name, context } }, whole) =>
      sameRoute && (context.length > 0 || name !== '') && has.get(whole) && had.get(whole),
  );
  // Then the same element, a little changed, unless its old or new meaning is or was another's: that is recycling.
  let shared: Set<string | undefined> | undefined;
  const opensOthers = (words: string) => {
    shared ??= sharedOpenings(meanings);
    return shared.has(words);
  };
  assign(
    ({ meaning, old }, whole) =>
      old && !has.has(wholeOf(old)) && !had.has(whole) && isStill(old, meaning, opensOthers) && old,
  );
}

/** `null` marks a meaning that several have. */
function byWhole<Each extends Gist>(all: Iterable<Each>, names: Set<string | undefined>): Map<string, Each | null> {
  const found = new Map<string, Each | null>();
  for (const each of all) {
    if (!names.has(each.name)) continue;
    const whole = wholeOf(each);
    found.set(whole, found.has(whole) ? null : each);
  }
  return found;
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

function isStill(old: Known, meaning: Meaning, opensOthers: (words: string) => boolean): boolean {
  const { node, context, item } = meaning;
  if (old.role !== node.role) return false;
  const used = touched.includes(node.element);
  // A button that was just pressed may say something new: "Pause" for "Play".
  if (!sameThing(old, meaning))
    return used && sameContext(old, meaning) && node.role !== 'link' && node.role !== 'text';
  if (!item || !old.item) return used && !item && !old.item && node.role !== 'button';
  const rowUsed = touched.some((element) => contains(item, element));
  const onlyFields = context.every((words, index) => words.startsWith('value=') || words === old.context[index]);
  if (rowUsed && onlyFields) return true;
  if (context[0] === undefined || context[0] !== old.context[0]) return false;
  // A row that keeps its key and most of its words has only answered what was done in it.
  const kept = old.context.filter((words) => context.includes(words)).length;
  if (rowUsed && keysOf(item).length > 0 && kept * 2 > old.context.length) return true;
  // Among rows that begin alike, a small number may be all that tells them apart.
  const alike = opensOthers(context[0]);
  const plain = (all: string[]) => (alike ? all : all.map(withoutCounts));
  const [before, after] = [plain(old.context), plain(context)];
  return before.every((words) => after.includes(words)) || after.every((words) => before.includes(words));
}

/** A quantity or an age changes while a row stays itself. A long number, or one after #, names it. */
function withoutCounts(words: string): string {
  return words.replace(/(?<![\d#\p{L}-])\d{1,2}(?!\d)/gu, '0');
}
