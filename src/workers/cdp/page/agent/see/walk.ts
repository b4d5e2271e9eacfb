import { boxOfText, readable, type Sight, shows, sightWithin } from '../sight.ts';
import { standInFor } from '../stand-in.ts';
import { childrenOf, isElement, isText, shadowOf } from '../tree.ts';
import { describe } from './describe.ts';
import { suspect } from './discovery.ts';
import { tidy } from './names.ts';
import { roleOf } from './roles.ts';
import type { Seen } from './seen.ts';

const SKIPPED = new Set([
  'script',
  'style',
  'template',
  'noscript',
  'head',
  'meta',
  'link',
  'title',
  'desc',
  'defs',
  'datalist',
]);
/** What lies inside these is their value, or stands in for them where they cannot be shown. */
const LEAVES = new Set([
  'input',
  'select',
  'textarea',
  'img',
  'iframe',
  'frame',
  'video',
  'audio',
  'progress',
  'meter',
  'object',
]);
/** A longer text is spread over several lines, so that any one fits a report. */
const MAX_TEXT = 1500;

interface Options {
  includeHidden: boolean;
  onShadowRoot(root: ShadowRoot): void;
}

/** The lines of one box, and the run of inline text that is still growing at their end. */
class Collector {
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

  add(nodes: Seen[]): void {
    this.flush();
    for (const node of nodes) this.nodes.push(node);
  }

  flush(): Seen[] {
    const element = this.#owner;
    if (!element) return this.nodes;
    // Icon fonts draw private characters, which say nothing as text.
    const words = this.#text.replace(/[\ue000-\uf8ff\u200b\ufeff]/g, '');
    const text = this.#keepsLines ? words.trim() : tidy(words);
    for (const name of text.length > MAX_TEXT
      ? (text.match(/.{1,1500}(?=\s|$)|.{1,1500}/gsu) ?? [])
      : text
        ? [text]
        : []) {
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

/** Everything in the document that a person can see, in the order in which it is drawn. */
export function walk({ includeHidden, onShadowRoot }: Options): Seen[] {
  const slots = new Map<Element, number>();

  function enter(element: Element, parent: Sight | undefined, out: Collector, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return out.space();
    const sight = sightWithin(parent, element);
    const field = tag === 'input' || tag === 'select' || tag === 'textarea';
    const standIn = field && !sight.visible && standInFor(element, sight);
    if (!sight.drawn && !standIn && !includeHidden) return;

    const role = roleOf(element);
    const cursor = sight.drawn ? sight.style.cursor : '';
    const inline = sight.display === 'inline' || sight.display === 'contents';
    const shape = describe({
      sight,
      role,
      standIn: standIn || undefined,
      cursor: cursor === outerCursor ? '' : cursor,
      includeHidden,
    });
    // Plain inline content joins the text around it.
    const inner = shape || !inline ? new Collector(slots) : out;
    if (sight.drawn) suspect(sight);
    const root = shadowOf(element);
    if (root) onShadowRoot(root);

    for (const child of LEAVES.has(tag) ? [] : childrenOf(element)) {
      if (isElement(child)) enter(child, sight, inner, cursor);
      else if (!isText(child)) continue;
      else if (!/\S/.test(child.data)) inner.space();
      else if (readable(sight, child)) inner.text(child, sight, false);
      else if (includeHidden) inner.text(child, sight, true);
    }
    if (inner !== out) out.add(shape ? shape(inner.flush()) : inner.flush());
  }

  const all = new Collector(slots);
  if (document.documentElement) enter(document.documentElement, undefined, all, '');
  return all.flush();
}
