import { parentOf } from '../tree.ts';
import { type Row, rowKeysOf } from './meaning.ts';

// Tells a row whose words have changed from a row's element that the page has reused for another record.

/** A row as it was when its words last changed. */
export interface KnownRow extends Row {
  /** All its text, whether or not that shows. */
  text?: string;
  hovered?: boolean;
}

const LETTER = /\p{L}/u;
/** A number after #, or a long one that is no part of a date, a time or an amount. */
const IDENTIFIER = /#\w*\d\w*|(?<![\d.,:/\p{Sc}]|\d-)\d{4,}(?![.,:/-]?\d)/gu;

export function remember(row: KnownRow): KnownRow {
  row.text ??= row.element.textContent;
  row.hovered ??= row.element.matches(':hover');
  return row;
}

/** A row's first words. A number before them is often only its position. */
export function labelOfRow({ words }: Row): string {
  return words.find((each) => LETTER.test(each)) ?? '';
}

/** What all of a scan's rows say. */
class Census {
  /** In how many rows each line of words appears. */
  readonly counts = new Map<string, number>();
  readonly firsts = new Map<string | undefined, number>();
  readonly wholes = new Set<string>();
  readonly byParent = new Map<Element | null, Row[]>();

  constructor(nodes: { row?: Row }[]) {
    for (const row of new Map(nodes.flatMap(({ row }) => (row ? [[row.element, row] as const] : []))).values()) {
      for (const words of new Set(row.words)) this.counts.set(words, (this.counts.get(words) ?? 0) + 1);
      this.firsts.set(row.words[0], (this.firsts.get(row.words[0]) ?? 0) + 1);
      this.wholes.add(row.words.join('\n'));
      const parent = parentOf(row.element);
      if (!this.byParent.get(parent)?.push(row)) this.byParent.set(parent, [row]);
    }
  }
}

/** Compares the rows of two scans. */
export class RowChanges {
  readonly #nodes: { before: { row?: Row }[]; after: { row?: Row }[] };
  readonly #expected: boolean;
  readonly #isUsed: (row: Element) => boolean;
  #census?: { before: Census; after: Census };
  readonly #verdicts = new Map<Row, { old: Row; same: boolean }>();
  readonly #unchanged = new Map<Row[], number>();

  constructor(before: { row?: Row }[], after: { row?: Row }[], expected: boolean, isUsed: (row: Element) => boolean) {
    this.#nodes = { before, after };
    this.#expected = expected;
    this.#isUsed = isUsed;
  }

  sameRecord(old: KnownRow, now: Row): boolean {
    const known = this.#verdicts.get(now);
    const same = known?.old === old ? known.same : this.#judge(old, remember(now));
    this.#verdicts.set(now, { old, same });
    return same;
  }

  #judge(old: KnownRow, now: KnownRow): boolean {
    const [lost, gained] = [without(old.words, now.words), without(now.words, old.words)];
    if (lost.length + gained.length === 0) return old.words.join() === now.words.join();
    const keys = rowKeysOf(now.element);
    if (without(keys, old.words).length > 0) return false;
    // The row holds the same text as before, and only shows another part of it, as when it is hovered.
    if (old.text === now.text && (isPartOf(lost, now.text) || isPartOf(gained, now.text))) return true;
    const used = this.#isUsed(now.element);
    if (used && [...lost, ...gained].every((words) => words.startsWith('value='))) return true;
    const hovered = !!(old.hovered || now.hovered);
    const sameStart = old.words[0] === now.words[0];
    if (used && keys.length > 0 && lost.length * 2 < old.words.length) return true;

    this.#census ??= { before: new Census(this.#nodes.before), after: new Census(this.#nodes.after) };
    // Among rows that begin with the same text, a small number may be the only difference, so it is not ignored.
    const alike = (this.#census.after.firsts.get(now.words[0]) ?? 0) > 1;
    const plain = (all: string[]) => (alike || !sameStart ? all : all.map(withoutCounts));
    const [before, after] = [plain(old.words), plain(now.words)];
    const onlyGrewOrShrank = without(before, after).length === 0 || without(after, before).length === 0;
    if (onlyGrewOrShrank && (sameStart || hovered)) return true;
    return (this.#expected || hovered) && this.#wasUpdated(old, now, hovered, this.#census);
  }

  /** A record that is updated keeps some words that are its alone, and its ids, while the list around it stays. */
  #wasUpdated(old: Row, now: Row, hovered: boolean, { before, after }: { before: Census; after: Census }): boolean {
    const isUnique = (words: string) =>
      LETTER.test(words) && before.counts.get(words) === 1 && after.counts.get(words) === 1;
    if (labelOfRow(old) !== labelOfRow(now) || !old.words.some((words) => now.words.includes(words) && isUnique(words)))
      return false;
    const idsOf = ({ words }: Row) => words.join('\n').match(IDENTIFIER) ?? [];
    if (without(idsOf(old), idsOf(now)).length > 0 && without(idsOf(now), idsOf(old)).length > 0) return false;
    // Words that another row had mean that the records have moved, though a row's tools move with the pointer too.
    if (!hovered && without(now.words, old.words).some(isUnique)) return false;
    const pattern = ({ words }: Row) => words.join('\n').replace(/\d+([.,]\d+)*/g, '0');
    const list = after.byParent.get(parentOf(now.element)) ?? [];
    if (pattern(old) === pattern(now) && !/\d/.test(labelOfRow(now))) return true;
    if (!this.#unchanged.has(list))
      this.#unchanged.set(list, list.filter(({ words }) => before.wholes.has(words.join('\n'))).length);
    return (this.#unchanged.get(list) ?? 0) * 2 >= list.length;
  }
}

function without(all: string[], others: string[]): string[] {
  return all.filter((each) => !others.includes(each));
}

/** Whether there are such lines, and all their words come from the text and not from a field, a label or an image. */
function isPartOf(lines: string[], text = ''): boolean {
  const words = lines.join(' ').match(/[\p{L}\p{N}]+/gu);
  return !!words?.every((word) => text.includes(word));
}

/** Masks small numbers, since a quantity or an age can change in a row. A long number, or one after #, is an id. */
function withoutCounts(words: string): string {
  return words.replace(/(?<![\d#\p{L}-])\d{1,2}(?!\d)/gu, '0');
}
