import { endOf, ITEM, type Line, parentsOf } from '../page/line.ts';
import { comparable } from './words.ts';

/** It also matches a list's quoted items, so that nothing inside a page's text is taken for a state. */
const QUOTED_STATE = /(?:(\w+)=)?("(?:[^"\\]|\\.)*")/g;

/** A snapshot's lines as a tree. Lines are named by their index, and the document itself is -1. */
export class Outline {
  readonly lines: Line[];
  readonly #parents: number[];
  readonly #names: string[] = [];
  #children?: Map<number, number[]>;

  constructor(lines: Line[]) {
    this.lines = lines;
    this.#parents = parentsOf(lines);
  }

  role(index: number): string {
    return this.lines[index]?.role ?? '';
  }

  /** The line's name, made `comparable`. */
  name(index: number): string {
    this.#names[index] ??= comparable(this.lines[index]?.name ?? '');
    return this.#names[index];
  }

  /** The name, or else the words that a person sees in its place: a tooltip, a placeholder, or what a list shows. */
  label(index: number): string {
    const keys = this.role(index) === 'combobox' ? ['tooltip', 'placeholder', 'value'] : ['tooltip', 'placeholder'];
    return this.name(index) || (keys.map((key) => this.#state(index, key)).find(Boolean) ?? '');
  }

  isItem(index: number): boolean {
    return !!((this.lines[index]?.flags ?? 0) & ITEM);
  }

  parent(index: number): number {
    return this.#parents[index] ?? -1;
  }

  /** The nearest comes first. */
  ancestors(index: number): number[] {
    const parent = this.parent(index);
    return parent < 0 ? [] : [parent, ...this.ancestors(parent)];
  }

  children(index: number): number[] {
    if (!this.#children) {
      this.#children = new Map();
      for (const [child, parent] of this.#parents.entries())
        if (!this.#children.get(parent)?.push(child)) this.#children.set(parent, [child]);
    }
    return this.#children.get(index) ?? [];
  }

  /** The index just past the line's last descendant. */
  end(index: number): number {
    return index < 0 ? this.lines.length : endOf(this.lines, index);
  }

  /** The line and its descendants, without the subtrees that `isLeftOut` picks. */
  subtree(index: number, isLeftOut: (inner: number) => boolean = () => false): number[] {
    const found = [index];
    for (let [inner, end] = [index + 1, this.end(index)]; inner < end; )
      if (isLeftOut(inner)) inner = this.end(inner);
      else found.push(inner++);
    return found;
  }

  /** What these lines say: their names, and what their fields hold. */
  texts(indexes: number[]): string[] {
    return indexes.flatMap((index) => [this.name(index), this.#state(index, 'value')].filter(Boolean));
  }

  #state(index: number, wanted: string): string {
    const states = this.lines[index]?.states ?? '';
    if (!states.includes(`${wanted}="`)) return '';
    const [, , quoted] = [...states.matchAll(QUOTED_STATE)].find(([, key]) => key === wanted) ?? [];
    return quoted ? comparable(JSON.parse(quoted)) : '';
  }
}
