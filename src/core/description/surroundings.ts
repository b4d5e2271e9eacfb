import { CONTROLS } from '../page/line.ts';
import type { Outline } from './outline.ts';

/** Lines that say which element this is, and the range of lines about which they say the same. */
export interface Surrounding {
  /** The line of the row, form or other container, if the lines are one's. */
  container?: number;
  lines: number[];
  start: number;
  end: number;
}

/** Each of these is about one thing, so all its text describes the controls that lie directly in it. */
const ABOUT_ONE_THING = /^(dialog|alertdialog|form|group|radiogroup|alert|status|iframe)$/;
/** The words in one of these describe nothing outside it. */
const SELF_CONTAINED = /^(form|dialog|alertdialog|region|navigation|complementary)$/;
const MAX_NEIGHBOURS = 8;

/**
 * Finds what surrounds a line, nearest first. It never includes another row's words: a table holds the words of all
 * its rows, but they do not describe a button in one of them.
 */
export class Surroundings {
  readonly #outline: Outline;
  /** The lines that have to be told apart. */
  readonly #rivals: Set<number>;
  readonly #siblings = new Map<number, Siblings>();

  constructor(outline: Outline, rivals: number[]) {
    this.#outline = outline;
    this.#rivals = new Set(rivals);
  }

  *of(index: number): Generator<Surrounding> {
    const outline = this.#outline;
    // The roles of the rows passed so far. A comment's words do not describe the replies inside it.
    const passed = new Set(outline.isItem(index) ? [outline.role(index)] : []);
    if (passed.size > 0) yield this.#whole(index, true);
    for (let child = index; child >= 0; child = outline.parent(child)) {
      const parent = outline.parent(child);
      const siblings = this.#siblingsIn(parent);
      const inItem = passed.size > 0;
      const isItem = outline.isItem(parent) && !passed.has(outline.role(parent));
      const hasRivals = siblings.rivals.length > 1;
      if (!inItem && (hasRivals || !isItem)) yield this.#beside(child, siblings);
      yield* siblings.headings.get(child) ?? [];
      if (isItem || (!outline.isItem(parent) && ABOUT_ONE_THING.test(outline.role(parent)) && !hasRivals))
        yield this.#whole(parent, !inItem);
      else if (parent >= 0) yield { container: parent, lines: [parent], start: parent, end: siblings.end };
      if (isItem) passed.add(outline.role(parent));
    }
  }

  /** An inner row belongs to the container only for a line that is in no row itself. A reply is never its comment's. */
  #whole(container: number, withItems: boolean): Surrounding {
    const outline = this.#outline;
    const role = outline.role(container);
    const isOther = (inner: number) =>
      outline.isItem(inner) ? !withItems || outline.role(inner) === role : SELF_CONTAINED.test(outline.role(inner));
    const siblings = this.#siblingsIn(container);
    siblings.whole[Number(withItems)] ??= outline.subtree(container, isOther);
    return { container, lines: siblings.whole[Number(withItems)] ?? [], start: container, end: siblings.end };
  }

  /** The lines up to the nearest text. That is the one before, unless the rivals have their text after them. */
  #beside(child: number, { all, places, rivals, labelled }: Siblings): Surrounding {
    const outline = this.#outline;
    const upToText = (step: number) => {
      const found: number[] = [];
      for (let at = (places.get(child) ?? 0) + step; found.length < MAX_NEIGHBOURS; at += step) {
        const other = all[at];
        if (other === undefined || this.#rivals.has(other) || outline.end(other) > other + 1) break;
        if (outline.role(other) === 'heading') break;
        found.push(other);
        if (!CONTROLS.has(outline.role(other))) break;
      }
      return found;
    };
    const after = labelled.after && (rivals.length > 1 || !labelled.before);
    const lines = [...(labelled.before || !after ? upToText(-1) : []), ...(after ? upToText(1) : [])];
    return { lines, start: child, end: child + 1 };
  }

  #siblingsIn(parent: number): Siblings {
    const known = this.#siblings.get(parent);
    if (known) return known;
    const outline = this.#outline;
    const all = outline.children(parent);
    const places = new Map(all.map((child, at) => [child, at]));
    const rivals = all.filter((child) => this.#rivals.has(child));
    const allHaveText = (step: number) =>
      rivals.length > 0 &&
      rivals.every((rival) => {
        let at = (places.get(rival) ?? 0) + step;
        while (CONTROLS.has(outline.role(all[at] ?? -1)) && !this.#rivals.has(all[at] ?? -1)) at += step;
        return outline.role(all[at] ?? -1) === 'text';
      });
    const end = outline.end(parent);
    const labelled = { before: allHaveText(-1), after: allHaveText(1) };
    const siblings = { all, places, rivals, labelled, end, headings: headingsOver(outline, all, end), whole: [] };
    this.#siblings.set(parent, siblings);
    return siblings;
  }
}

/** What is worked out once for all the children of a line. */
interface Siblings {
  all: number[];
  places: Map<number, number>;
  rivals: number[];
  /** Whether every rival has a text before it, and whether every one has a text after it. */
  labelled: { before: boolean; after: boolean };
  end: number;
  headings: Map<number, Surrounding[]>;
  whole: (number[] | undefined)[];
}

/** For each sibling, the headings whose sections it lies in, nearest first. */
function headingsOver(outline: Outline, siblings: number[], end: number): Map<number, Surrounding[]> {
  const over = new Map<number, Surrounding[]>();
  const levelOf = (index: number) => Number(/level=(\d+)/.exec(outline.lines[index]?.states ?? '')?.[1] ?? 2);
  let open: Surrounding[] = [];
  for (const sibling of siblings) {
    if (outline.role(sibling) === 'heading') {
      const ended = open.filter(({ start }) => levelOf(start) >= levelOf(sibling));
      for (const section of ended) section.end = sibling;
      open = [{ lines: outline.subtree(sibling), start: sibling, end }, ...open.slice(ended.length)];
    }
    over.set(sibling, open);
  }
  return over;
}
