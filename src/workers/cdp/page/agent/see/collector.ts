import { withoutTags } from '../masks.ts';
import { boxOfText, legible, type Sight, shows } from '../sight.ts';
import { generated, tidy } from './names.ts';
import type { Seen } from './seen.ts';

/** A longer text is spread over several lines, so that any one fits a report. */
const MAX_TEXT = 1500;

/** The lines of one box, and the run of inline text that is still growing at their end. */
export class Collector {
  readonly nodes: Seen[] = [];
  #text = '';
  #hidden = false;
  #inView = false;
  #keepsLines = false;
  #owner?: Element;
  readonly #slots: Map<Element, number>;

  constructor(slots: Map<Element, number>) {
    this.#slots = slots;
  }

  space(): void {
    if (this.#text) this.#text += ' ';
  }

  text(node: Text, sight: Sight, hidden: boolean): void {
    if (hidden !== this.#hidden) this.flush();
    const { element, inView, box, flow } = sight;
    // A run belongs to its outermost element, which is where a click on it should go.
    if (!this.#owner || element.contains(this.#owner)) this.#owner = element;
    this.#text += node.data;
    this.#hidden = hidden;
    this.#keepsLines ||= node.data.includes('\n') && sight.style.whiteSpaceCollapse !== 'collapse';
    this.#inView ||= inView && (box.bottom - box.top < 100 || shows(boxOfText(node), flow.view));
  }

  /** Words that only a style sheet puts in an empty element. A lone sign is an icon. */
  generated(sight: Sight): void {
    const { element } = sight;
    if (element instanceof SVGElement) return;
    for (const part of ['::before', '::after'] as const) {
      const words = generated(element, part);
      if (!/[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(words) || !legible(sight, getComputedStyle(element, part))) continue;
      this.#owner ??= element;
      this.#text += words;
      this.#inView ||= sight.inView;
    }
  }

  add(nodes: Seen[]): void {
    this.flush();
    for (const node of nodes) this.nodes.push(node);
  }

  flush(): Seen[] {
    const element = this.#owner;
    if (!element) return this.nodes;
    // Icon fonts draw private characters, which say nothing as text.
    const words = withoutTags(this.#text).replace(/[\ue000-\uf8ff\u200b\ufeff]/g, '');
    const text = this.#keepsLines ? words.trim() : tidy(words);
    const pieces = text.length > MAX_TEXT ? text.match(/.{1,1500}(?=\s|$)|.{1,1500}/gsu) : text && [text];
    for (const name of pieces || []) {
      const slot = (this.#slots.get(element) ?? 0) + 1;
      this.#slots.set(element, slot);
      const states = this.#hidden ? 'hidden' : '';
      this.nodes.push({ element, role: 'text', name, states, children: [], inView: this.#inView, slot, id: 0 });
    }
    this.#text = '';
    this.#owner = undefined;
    this.#inView = this.#keepsLines = false;
    return this.nodes;
  }
}
