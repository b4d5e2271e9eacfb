import { setOf } from '../lookup.ts';
import { adoptPrototype, shadowOf } from '../tree.ts';
import type { Visibility } from '../visibility.ts';

// A script cannot find closed shadow roots or event listeners. The worker gets them from Chrome, and records them here.

export const clickTargets = new WeakSet<Element>();

const HOST_TAGS = setOf('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');
/** Chrome is asked about this many new elements that could host a closed shadow root, and then only likely ones. */
const MAX_UNLIKELY_CANDIDATES = 300;

/** Each element's area when it was last considered. One that gains a shadow root usually changes size. */
const checkedAtSize = new WeakMap<Element, number>();
const candidates: Element[] = [];

/** Queues an element for the worker to check for a closed shadow root. `text` is its only content, if known. */
export function noteHostCandidate({ element, tag, box }: Visibility, text?: string): void {
  const custom = tag.includes('-');
  if (!(custom || HOST_TAGS.has(tag)) || shadowOf(element)) return;
  const size = (box.right - box.left) * (box.bottom - box.top) + (custom && element.matches(':defined') ? 0.5 : 0);
  const before = checkedAtSize.get(element);
  if (before === size) return;
  checkedAtSize.set(element, size);
  const likely =
    custom || (size > 0 && !element.firstElementChild?.checkVisibility() && !(text ?? element.textContent).trim());
  if (likely || (before === undefined && candidates.length < MAX_UNLIKELY_CANDIDATES)) candidates.push(element);
}

export function countHostCandidates(): number {
  return candidates.length;
}

export function takeSuspects(): Element[] {
  return candidates.splice(0);
}

/** Records the nodes that have click listeners. Some may belong to this document's child frames. */
export function noteListeners(...nodes: Node[]): void {
  nodes.forEach(adoptPrototype);
  for (const node of nodes) if (node instanceof Element) clickTargets.add(node);
}

export function theDocument(): Document {
  return document;
}
