import { contains } from '../tree.ts';
import { type Meaning, meaningsOf, rowKeysOf } from './meaning.ts';
import type { SnapshotNode } from './snapshot-node.ts';

// Matches the nodes of a new snapshot with those of earlier ones, so that refs stay valid. In doubt, a node is new.

/** The part of a meaning that is kept for comparison with later snapshots. */
type Signature = Omit<Meaning, 'node'>;

interface KnownNode extends Signature {
  id: number;
  element: Element;
  control: boolean;
}

let lastId = 0;
let route = '';
/** The nodes of the latest scan, by id. */
let present = new Map<number, KnownNode>();
/** Each element's last known nodes, so that one that is hidden for a while keeps its id when it returns. */
const byElement = new WeakMap<Element, { place: number; slots: KnownNode[] }>();
let lastPlace = 0;
let usedElements: Element[] = [];

export function presentElement(id: number): Element | undefined {
  return present.get(id)?.element;
}

/** How the latest scan described an element, if it included it. */
export function lastReported(element: Element): Pick<KnownNode, 'name' | 'control'> | undefined {
  const known = byElement.get(element)?.slots[0];
  return known && present.get(known.id) === known ? known : undefined;
}

/** Records that a step acted on an element. It is then expected to change, so it may keep its ref if it does. */
export function markUsed(element: Element): void {
  usedElements = [...usedElements.slice(-50), element];
}

export function clearUsed(): void {
  usedElements = [];
}

/** Gives each node its `id` and `place`, which `Line` explains. */
export function identify(nodes: SnapshotNode[]): void {
  const meanings = meaningsOf(nodes);
  const sameRoute = route === location.pathname + location.hash;
  route = location.pathname + location.hash;

  // The first pass matches the same element with the same meaning, which is usually nearly every node.
  const now = new Map<number, KnownNode>();
  const unmatched: Unmatched[] = [];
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
    } else unmatched.push({ meaning, old, slots });
  }
  if (unmatched.length > 0 && lastId > 0) recognise(unmatched, meanings, new Set(now.keys()), sameRoute);

  for (const { meaning, slots } of unmatched) {
    const { node, role, name, address, context, item } = meaning;
    node.id ||= ++lastId;
    const known = { id: node.id, element: node.element, control: node.control, role, name, address, context, item };
    slots[node.slot] = known;
    now.set(known.id, known);
  }
  present = now;
}

/** A node that has no id yet. `old` is the node that its element had in the same slot before. */
interface Unmatched {
  meaning: Meaning;
  old?: KnownNode;
  slots: KnownNode[];
}

function recordOf(element: Element) {
  let record = byElement.get(element);
  if (!record) {
    record = { place: ++lastPlace, slots: [] };
    byElement.set(element, record);
  }
  return record;
}

/** Gives earlier ids that are not yet `taken` to the nodes that were re-rendered or slightly changed. */
function recognise(unmatched: Unmatched[], meanings: Meaning[], taken: Set<number>, sameRoute: boolean): void {
  // Only nodes with one of these names can have the same meaning as an unmatched node.
  const names = new Set(unmatched.flatMap(({ meaning, old }) => [meaning.name, old?.name]));
  const [has, had] = [bySignature(meanings, names), bySignature(present.values(), names)];
  const assign = (find: (each: Unmatched, key: string) => KnownNode | false | null | undefined) => {
    for (const each of unmatched) {
      const found = each.meaning.node.id === 0 && find(each, signatureKey(each.meaning));
      if (!found || taken.has(found.id)) continue;
      taken.add(found.id);
      each.meaning.node.id = found.id;
    }
  };
  // A new element inherits an id if exactly one node had its meaning before, and exactly one has it now.
  const isDistinct = ({ name, context }: Meaning) => context.length > 0 || name !== '';
  if (sameRoute) assign(({ meaning }, key) => isDistinct(meaning) && has.get(key) && had.get(key));
  // A slightly changed element keeps its id, unless its old or new meaning is another node's. That would mean that the
  // page has reused the element for another row, as virtualised lists do.
  let shared: Set<string | undefined> | undefined;
  const startsOtherRows = (words: string) => {
    shared ??= sharedRowStarts(meanings);
    return shared.has(words);
  };
  assign(
    ({ meaning, old }, key) =>
      old && !has.has(signatureKey(old)) && !had.has(key) && isSameAfterChange(old, meaning, startsOtherRows) && old,
  );
}

function sameThing(a: Signature, b: Signature): boolean {
  return a.role === b.role && a.name === b.name && a.address === b.address;
}

function sameContext({ context: a }: Signature, { context: b }: Signature): boolean {
  return a.length === b.length && a.every((words, index) => words === b[index]);
}

/** A string that is equal for equal signatures. */
function signatureKey({ role, name, address, context }: Signature): string {
  return `${role}\n${name}\n${address}\n${context.join('\n')}`;
}

/** Indexes nodes by their meaning. The value is `null` if several nodes share that meaning. */
function bySignature<Each extends Signature>(all: Iterable<Each>, names: Set<string | undefined>) {
  const found = new Map<string, Each | null>();
  for (const each of all) {
    if (!names.has(each.name)) continue;
    const key = signatureKey(each);
    found.set(key, found.has(key) ? null : each);
  }
  return found;
}

/** The texts with which more than one row begins. */
function sharedRowStarts(meanings: Meaning[]): Set<string | undefined> {
  const rows = new Map<string | undefined, Element>();
  const shared = new Set<string | undefined>();
  for (const { item, context } of meanings) {
    if (!item) continue;
    if ((rows.get(context[0]) ?? item) !== item) shared.add(context[0]);
    rows.set(context[0], item);
  }
  return shared;
}

function isSameAfterChange(old: KnownNode, meaning: Meaning, startsOtherRows: (words: string) => boolean): boolean {
  const { node, context, item } = meaning;
  if (old.role !== node.role) return false;
  const used = usedElements.includes(node.element);
  // A button that was just pressed may change its name, as from "Play" to "Pause".
  if (!sameThing(old, meaning))
    return used && sameContext(old, meaning) && node.role !== 'link' && node.role !== 'text';
  if (!item || !old.item) return used && !item && !old.item && node.role !== 'button';
  const rowUsed = usedElements.some((element) => contains(item, element));
  const onlyFields = context.every((words, index) => words.startsWith('value=') || words === old.context[index]);
  if (rowUsed && onlyFields) return true;
  if (context[0] === undefined || context[0] !== old.context[0]) return false;
  // A row that keeps its key and most of its text has only reacted to the step that acted in it.
  const kept = old.context.filter((words) => context.includes(words)).length;
  if (rowUsed && rowKeysOf(item).length > 0 && kept * 2 > old.context.length) return true;
  // Among rows that begin with the same text, a small number may be the only difference, so it is not ignored.
  const alike = startsOtherRows(context[0]);
  const plain = (all: string[]) => (alike ? all : all.map(withoutCounts));
  const [before, after] = [plain(old.context), plain(context)];
  return before.every((words) => after.includes(words)) || after.every((words) => before.includes(words));
}

/** Masks small numbers, since a quantity or an age can change in a row. A long number, or one after #, is an id. */
function withoutCounts(words: string): string {
  return words.replace(/(?<![\d#\p{L}-])\d{1,2}(?!\d)/gu, '0');
}
