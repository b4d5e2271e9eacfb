import { MARKS, type Mark } from '../../core/page/marks.ts';
import { shows } from '../area.ts';
import { withoutGlyphs, withoutTags } from '../text.ts';
import { boxOfText, type Visibility } from '../visibility.ts';
import { SnapshotNode } from './snapshot-node.ts';

/** Longer text is split over several lines, so that any one line fits in a report. */
const MAX_TEXT = 1500;
const SPACE_PX = 3;

/** Text that does not match this is the same however it is styled, and needs no clean-up. */
const UNTIDY = /[^ -~\u00a1-\u167f]|^ | {2}/;
const MONOSPACE = /mono|courier|consolas|menlo/i;

/** Collects a snapshot's nodes, joining adjacent inline text into one node. */
export class Collector {
  readonly nodes: SnapshotNode[] = [];
  /** The marks that apply to the text that is added next, outermost first. */
  marks: Mark[] = [];
  #text = '';
  /** White space that is written only if more text follows it. Before any text, it is indentation. */
  #gap = '';
  #open: Mark[] = [];
  #tooltips?: string[];
  #hidden = false;
  #inView = false;
  #owner?: Visibility;
  /** The element that holds the latest text. */
  #last?: Visibility;

  /** Adds text that is only white space. */
  space(data: string, visibility: Visibility): void {
    if (!data) return;
    if (this.#text && data === ' ' && !this.#gap) {
      this.#gap = ' ';
      return;
    }
    const { style } = visibility;
    const collapses = style.whiteSpaceCollapse === 'collapse';
    // Code editors indent with no-break spaces.
    if (collapses && !(data.includes('\u00a0') && MONOSPACE.test(style.fontFamily))) {
      if (this.#text) this.#gap ||= ' ';
    } else if (this.#text || data !== ' ' || MONOSPACE.test(style.fontFamily)) this.#gap += asDrawn(data, visibility);
  }

  /** Adds a `br`, which in prose is only a space. */
  lineBreak({ style }: Visibility): void {
    if (MONOSPACE.test(style.fontFamily)) this.#gap += '\n';
    else if (this.#text) this.#gap ||= ' ';
  }

  /** Adds an element's text. `node` is the part of the DOM that holds it, if any does. */
  text(data: string, visibility: Visibility, node?: Text | Element, hidden = false): void {
    if (hidden !== this.#hidden) this.flush();
    const untidy = UNTIDY.test(data);
    const whole = untidy ? withoutGlyphs(withoutTags(data)) : data;
    const words = whole.trim();
    if (untidy) this.space(whole.slice(0, whole.length - whole.trimStart().length), visibility);
    if (!words) return;
    if (this.#text && !this.#gap && this.#last && isSetApart(this.#last, visibility)) this.#gap = ' ';
    this.#last = visibility;
    this.#write(untidy && /[^\S ]| {2}/.test(words) ? asDrawn(words, visibility) : words);
    this.space(whole.slice(whole.trimEnd().length), visibility);

    const { element, inView, box, flow } = visibility;
    // A run of text belongs to its outermost element, which is where a click on the text should go.
    if (!this.#owner || element.contains(this.#owner.element)) this.#owner = visibility;
    this.#hidden = hidden;
    this.#inView ||= inView && (!node || box.bottom - box.top < 100 || shows(boxOfText(node), flow.view));
  }

  /** Gives tooltips to whatever was added last. */
  explain(tooltips: string[]): void {
    if (this.#text) this.#tooltips = [...(this.#tooltips ?? []), ...tooltips];
    else this.nodes.at(-1)?.addTooltips(tooltips);
  }

  /** Ends the current run of text, and returns the number of nodes so far. */
  flush(): number {
    const owner = this.#owner;
    this.#gap = '';
    if (!owner) return this.nodes.length;
    this.#closeMarks(0);
    const text = this.#text;
    if (text.length <= MAX_TEXT) this.#add(owner, text);
    else for (const piece of text.match(/.{1,1500}(?=\s|$)|.{1,1500}/gsu) ?? []) this.#add(owner, piece);
    this.#text = '';
    this.#owner = undefined;
    this.#inView = this.#hidden = false;
    return this.nodes.length;
  }

  #write(words: string): void {
    const { marks } = this;
    const gap = this.#text ? this.#gap : this.#gap.slice(this.#gap.lastIndexOf('\n') + 1);
    this.#gap = '';
    if (marks.length === 0 && this.#open.length === 0) this.#text += gap + words;
    else {
      const differs = this.#open.findIndex((mark, index) => mark !== marks[index]);
      const shared = differs < 0 ? this.#open.length : differs;
      this.#closeMarks(shared);
      this.#text +=
        gap +
        marks
          .slice(shared)
          .map((mark) => MARKS[mark][0])
          .join('') +
        words;
      this.#open = [...marks];
    }
  }

  #closeMarks(from: number): void {
    if (this.#open.length > from) for (const mark of this.#open.splice(from).reverse()) this.#text += MARKS[mark][1];
  }

  #add(owner: Visibility, name: string): void {
    const node = new SnapshotNode(owner.element, 'text', name, this.#hidden ? 'hidden' : '', this.#inView);
    node.slot = ++owner.runs;
    node.tooltips = this.#tooltips;
    this.#tooltips = undefined;
    this.nodes.push(node);
  }
}

/** Whether only a margin parts two texts on a line, as it may a name and its count. They must not read as one word. */
function isSetApart(left: Visibility, right: Visibility): boolean {
  const marginsOf = (from: Visibility, other: Visibility, side: 'marginLeft' | 'marginRight') => {
    let sum = 0;
    for (let each: Visibility | undefined = from; each?.display === 'inline'; each = each.parent) {
      if (each.element.contains(other.element)) break;
      sum += Number.parseFloat(each.style[side]) || 0;
    }
    return sum;
  };
  return marginsOf(left, right, 'marginRight') + marginsOf(right, left, 'marginLeft') >= SPACE_PX;
}

/** Keeps as much of some text's white space as its style draws. */
function asDrawn(text: string, { style }: Visibility): string {
  const { whiteSpaceCollapse: kept } = style;
  if (kept === 'preserve-breaks') return text.replace(/[^\S\n]+/g, ' ').replace(/ ?\n ?/g, '\n');
  if (kept === 'collapse' && !MONOSPACE.test(style.fontFamily)) return text.replace(/\s+/g, ' ');
  return (kept === 'collapse' ? text.replace(/[ \t\r\n]+/g, ' ') : text).replaceAll('\u00a0', ' ');
}
