import { contains } from '../tree.ts';
import { type Meaning, meaningsOf } from './meaning.ts';
import { type KnownRow, labelOfRow, RowChanges, remember } from './rows.ts';
import type { SnapshotNode } from './snapshot-node.ts';

// Matches the nodes of a new snapshot with those of earlier ones, so that refs stay valid. The same control keeps its id
// when the words around it change. An element that the page has reused for another record gets a new one.

/** The part of a meaning that is kept for comparison with later snapshots. */
type Signature = Omit<Meaning, 'node'>;

interface KnownNode extends Signature {
  id: number;
  element: Element;
  control: boolean;
  twin: boolean;
  row?: KnownRow;
}

const FIELD = /^(textbox|searchbox|combobox|spinbutton|slider)$/;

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
  if (!known || present.get(known.id) !== known) return undefined;
  return { name: known.byIcon ? '' : known.name, control: known.control };
}

/** Records that a step acted on an element. It is then expected to change, so it may keep its ref if it does. */
export function markUsed(element: Element): void {
  usedElements = [...usedElements.slice(-50), element];
}

export function clearUsed(): void {
  usedElements = [];
}

/** Gives each node its `id` and `place`, which `Line` explains. `reported` means that the caller will see this scan. */
export function identify(nodes: SnapshotNode[], reported: boolean): void {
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
    if (old && sameMeaning(old, meaning) && !now.has(old.id)) {
      node.id = old.id;
      old.control = node.control;
      old.twin = node.twin;
      old.neighbour = meaning.neighbour;
      old.card = meaning.card;
      old.textBefore = meaning.textBefore;
      old.lineBefore = meaning.lineBefore;
      now.set(old.id, old);
    } else unmatched.push({ meaning, old, slots });
  }
  if (unmatched.length > 0 && lastId > 0) {
    const expected = reported || usedElements.length > 0;
    recognise(unmatched, meanings, new Set(now.keys()), { sameRoute, expected });
  }

  for (const { meaning, slots } of unmatched) {
    const { node, role, name, byIcon, address, context, row, neighbour, title, question } = meaning;
    const { card, textBefore, lineBefore } = meaning;
    node.id ||= ++lastId;
    const { id, element, control, twin } = node;
    // A literal is several times quicker than a spread.
    const known = {
      id,
      element,
      control,
      twin,
      role,
      name,
      byIcon,
      address,
      context,
      row: row && remember(row),
      neighbour,
      title,
      question,
      card,
      textBefore,
      lineBefore,
    };
    slots[node.slot] = known;
    now.set(id, known);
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

interface Occasion {
  sameRoute: boolean;
  /** What has changed will not surprise the caller, because a report shows it or the caller's own step caused it. */
  expected: boolean;
}

/** Gives earlier ids that are not yet `taken` to the nodes that were re-rendered or have changed. */
function recognise(unmatched: Unmatched[], meanings: Meaning[], taken: Set<number>, occasion: Occasion): void {
  const { sameRoute, expected } = occasion;
  // Only nodes with one of these names can have the same meaning as an unmatched node.
  const names = new Set(unmatched.flatMap(({ meaning, old }) => [meaning.name, old?.name]));
  const isNamed = ({ name }: Signature) => names.has(name);
  const [before, after] = [[...present.values()], meanings.filter(isNamed)];
  const namedBefore = before.filter(isNamed);
  const assign = (find: (meaning: Meaning, old?: KnownNode) => KnownNode | false | null | undefined) => {
    for (const { meaning, old } of unmatched) {
      const found = meaning.node.id === 0 && find(meaning, old);
      if (!found || taken.has(found.id)) continue;
      taken.add(found.id);
      meaning.node.id = found.id;
    }
  };
  const isDistinct = ({ name, context, title, question }: Meaning) =>
    !!(name || question || context.length || title.length);

  // A new element inherits an id if exactly one node had its meaning before, and exactly one has it now.
  const [had, has] = [indexBy(exactKey, namedBefore), indexBy(exactKey, after)];
  if (sameRoute) assign((meaning) => isDistinct(meaning) && has.get(exactKey(meaning)) && had.get(exactKey(meaning)));

  // A changed element keeps its id, unless its old or new meaning is another node's. That would mean that the page has
  // reused the element for another row, as virtualised lists do.
  const changes = new Changes(before, meanings, expected);
  // Outside rows, a meaning that several controls share is no sign that one has taken another's place.
  const isClaimed = (each: Signature, own: Map<string, unknown>, other: Map<string, unknown>) =>
    other.has(exactKey(each)) && (!!each.row || own.get(exactKey(each)) !== null);
  const isUnclaimed = (old: KnownNode, meaning: Meaning) => !isClaimed(old, had, has) && !isClaimed(meaning, has, had);
  assign((meaning, old) => old && isUnclaimed(old, meaning) && changes.keep(old, meaning) && old);

  // An element may be drawn anew just as the words around it change.
  if (!sameRoute || !expected) return;
  const [hadLoosely, hasLoosely] = [indexBy(looseKey, namedBefore), indexBy(looseKey, after)];
  assign((meaning, reused) => {
    const old = !reused && meaning.name && hasLoosely.get(looseKey(meaning)) && hadLoosely.get(looseKey(meaning));
    return !!old && !old.element.isConnected && isUnclaimed(old, meaning) && changes.keep(old, meaning) && old;
  });
}

/** Judges whether a node that differs from an earlier one is still the same thing to a person. */
class Changes {
  readonly #expected: boolean;
  readonly #rows: RowChanges;
  readonly #before: Signature[];
  readonly #after: Meaning[];
  #texts?: Set<string>;
  #patterns?: Map<string, unknown>[];

  constructor(before: Signature[], after: Meaning[], expected: boolean) {
    this.#expected = expected;
    this.#before = before;
    this.#after = after;
    const isUsed = (row: Element) => usedElements.some((element) => contains(row, element));
    this.#rows = new RowChanges(before, after, expected, isUsed);
  }

  keep(old: KnownNode, now: Meaning): boolean {
    if (old.role !== now.role || !this.#samePlace(old, now)) return false;
    if (old.name !== now.name) return this.#mayBeRenamed(old, now);
    // A link such as "Next" leads somewhere else each time. Among twins, the address may be all that differs.
    return old.address === now.address || (this.#expected && !old.twin && !now.node.twin && !now.row);
  }

  #samePlace(old: KnownNode, now: Meaning): boolean {
    const gainedOrLostTwins = old.twin !== now.node.twin;
    if (old.row && now.row && (!gainedOrLostTwins || !now.card))
      return sameWords(old.context, now.context) || this.#rows.sameRecord(old.row, now.row);
    if (!old.row && !now.row) {
      if (old.question !== now.question || !(this.#expected || sameWords(old.title, now.title))) return false;
      if (sameWords(old.context, now.context)) return true;
      if (!gainedOrLostTwins) return this.#onlyValueChanged(old, now) || this.#textCameBetween(old, now);
    }
    if (old.card && now.card) return this.#rows.sameRecord(old.card, now.card);
    return old.textBefore === now.textBefore && old.lineBefore === now.lineBefore;
  }

  /** A text that appears between a control and its neighbour, or goes again, leaves that neighbour as it was. */
  #textCameBetween(old: KnownNode, now: Meaning): boolean {
    if (!sameWords(old.context.slice(1), now.context.slice(1))) return false;
    this.#texts ??= new Set(this.#after.map(({ node }) => `${node.place} ${node.name}`));
    const stays = !!old.neighbour && this.#texts.has(`${recordOf(old.neighbour).place} ${old.context[0]}`);
    const wasThere = (known: KnownNode) => present.get(known.id) === known && known.name === now.context[0];
    return stays || (!!now.neighbour && recordOf(now.neighbour).slots.some(wasThere));
  }

  /** The text beside a slider or a stepper's button is often its value. */
  #onlyValueChanged(old: KnownNode, { node, role, context }: Meaning): boolean {
    const withoutValues = (all: string[]) => all.map((words) => words.replace(/^\P{L}?\d{1,3}([.,]\d+)? ?%?$/u, ''));
    if (!usedElements.some((used) => used.parentElement === node.element.parentElement)) return false;
    return (
      FIELD.test(role) ||
      (!/\p{L}{4}/u.test(node.name) && sameWords(withoutValues(old.context), withoutValues(context)))
    );
  }

  #mayBeRenamed(old: KnownNode, now: Meaning): boolean {
    const { node, role, address } = now;
    if (role === 'text' || !this.#expected) return false;
    // An icon often shows a state, as a flag or a tree's arrow does.
    if (old.byIcon && now.byIcon && old.address === address && (now.row || old.lineBefore === now.lineBefore))
      return true;
    // A button that was just pressed may change its name, as from "Play" to "Pause".
    if (role !== 'link' && usedElements.includes(node.element)) return true;
    if (old.address !== address) return false;
    // These have more than their name to say what they are: a row its words, a tab its panel, a link its address.
    if (node.item && !sameWords(old.context, now.context)) return true;
    if (!node.control || role === 'tab' || (role === 'link' && !/^(#?$|javascript:)/.test(address ?? ''))) return true;
    // "Cart (2)" is still the cart, but "Item 2" among "Item 3" and "Item 4" is another item.
    this.#patterns ??= [indexBy(patternKey, this.#before), indexBy(patternKey, this.#after)];
    return patternKey(old) === patternKey(now) && this.#patterns.every((patterns) => patterns.get(patternKey(now)));
  }
}

function sameMeaning(a: Signature, b: Signature): boolean {
  const sameThing = a.role === b.role && a.name === b.name && a.address === b.address;
  return sameThing && a.question === b.question && sameWords(a.context, b.context) && sameWords(a.title, b.title);
}

function sameWords(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((words, index) => words === b[index]);
}

function exactKey({ role, name, address, context, title, question }: Signature): string {
  return `${role}\n${name}\n${address}\n${question}\n${title.join('\n')}\n${context.join('\n')}`;
}

function looseKey({ role, name, address, context, row }: Signature): string {
  return `${role}\n${name}\n${address}\n${row ? labelOfRow(row) : context.join('\n')}`;
}

function patternKey({ role, name }: Signature): string {
  return `${role}\n${name.replace(/\d+([.,]\d+)*/g, '0')}`;
}

/** The value is `null` if several nodes share a key. */
function indexBy<Each extends Signature>(keyOf: (each: Signature) => string, all: Each[]): Map<string, Each | null> {
  const found = new Map<string, Each | null>();
  for (const each of all) {
    const key = keyOf(each);
    found.set(key, found.has(key) ? null : each);
  }
  return found;
}
