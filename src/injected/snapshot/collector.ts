import { shows } from '../area.ts';
import { tidy, withoutTags } from '../text.ts';
import { boxOfText, legible, type Visibility } from '../visibility.ts';
import { generated } from './names.ts';
import { SnapshotNode } from './snapshot-node.ts';

/** Longer text is split over several lines, so that any one line fits in a report. */
const MAX_TEXT = 1500;

/** Text that does not match this needs only trimming, which is much faster than a full clean-up. */
const UNTIDY = /[^ -~\u00a1-\u167f]| {2}/;

/** Collects a snapshot's nodes, joining adjacent inline text into one node. */
export class Collector {
  readonly nodes: SnapshotNode[] = [];
  #text = '';
  #hidden = false;
  #inView = false;
  #keepsLines = false;
  #owner?: Visibility;

  space(): void {
    if (this.#text) this.#text += ' ';
  }

  text(data: string, node: Text | Element, visibility: Visibility, hidden: boolean): void {
    if (hidden !== this.#hidden) this.flush();
    const { element, inView, box, flow } = visibility;
    // A run of text belongs to its outermost element, which is where a click on the text should go.
    if (!this.#owner || element.contains(this.#owner.element)) this.#owner = visibility;
    this.#text += data;
    this.#hidden = hidden;
    this.#keepsLines ||= data.includes('\n') && visibility.style.whiteSpaceCollapse !== 'collapse';
    this.#inView ||= inView && (box.bottom - box.top < 100 || shows(boxOfText(node), flow.view));
  }

  /** Adds the text that CSS generates in an empty element. A single character is taken for an icon, and skipped. */
  generated(visibility: Visibility): void {
    const { element } = visibility;
    if (element instanceof SVGElement) return;
    for (const part of ['::before', '::after'] as const) {
      const words = generated(element, part);
      if (!/[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(words) || !legible(visibility, getComputedStyle(element, part))) continue;
      if (this.#hidden) this.flush();
      this.#owner ??= visibility;
      this.#text += words;
      this.#inView ||= visibility.inView;
    }
  }

  /** Ends the current run of text, and returns the number of nodes so far. */
  flush(): number {
    const owner = this.#owner;
    if (!owner) return this.nodes.length;
    const text = UNTIDY.test(this.#text) ? this.#tidied() : this.#text.trim();
    if (text.length > MAX_TEXT)
      for (const piece of text.match(/.{1,1500}(?=\s|$)|.{1,1500}/gsu) ?? []) this.#add(owner, piece);
    else if (text) this.#add(owner, text);
    this.#text = '';
    this.#owner = undefined;
    this.#inView = this.#keepsLines = this.#hidden = false;
    return this.nodes.length;
  }

  #tidied(): string {
    // Icon fonts use private-use characters, which mean nothing as text.
    const words = withoutTags(this.#text).replace(/[\ue000-\uf8ff\u200b\ufeff]/g, '');
    return this.#keepsLines ? words.trim() : tidy(words);
  }

  #add(owner: Visibility, name: string): void {
    const node = new SnapshotNode(owner.element, 'text', name, this.#hidden ? 'hidden' : '', this.#inView);
    node.slot = ++owner.runs;
    this.nodes.push(node);
  }
}
