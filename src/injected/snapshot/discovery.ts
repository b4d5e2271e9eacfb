import { addClosedRoot, adoptPrototype, shadowOf } from '../tree.ts';
import type { Visibility } from '../visibility.ts';

// What a script in the page cannot find out, and the worker learns from Chrome.

export const clickTargets = new WeakSet<Element>();

const BUILT_IN_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
/** Of the new elements that could have a closed shadow root, this many are asked about. Past them, only the likely. */
const MAX_UNLIKELY_CANDIDATES = 300;

/** The size at which each element was last judged. One that gains a root seldom keeps its size. */
const checkedAtSize = new WeakMap<Element, number>();
let candidates: Element[] = [];

/** `text` is all that it holds, if that is known. */
export function noteHostCandidate({ element, tag, box }: Visibility, text?: string): void {
  const custom = tag.includes('-');
  if (!(custom || BUILT_IN_HOSTS.has(tag)) || shadowOf(element)) return;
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
  const taken = candidates;
  candidates = [];
  return taken;
}

export function noteClosedRoots(...roots: ShadowRoot[]): void {
  roots.forEach(addClosedRoot);
}

/** Some may be of the frames inside this one. */
export function noteListeners(...nodes: Node[]): void {
  nodes.forEach(adoptPrototype);
  for (const node of nodes) if (node instanceof Element) clickTargets.add(node);
}

export function theDocument(): Document {
  return document;
}
