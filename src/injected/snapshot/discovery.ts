import { addClosedRoot, naturalise, shadowOf } from '../tree.ts';
import type { Visibility } from '../visibility.ts';

// What a script in the page cannot find out, and the worker learns from Chrome.

export const listening = new WeakSet<Element>();

const BUILT_IN_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
/** Of the new elements that could have a closed shadow root, this many are asked about. Past them, only the likely. */
const ASKED_ANYWAY = 300;

/** The size at which each element was last judged. One that gains a root seldom keeps its size. */
const cleared = new WeakMap<Element, number>();
let suspects: Element[] = [];

/** `text` is all that it holds, if that is known. */
export function suspect({ element, tag, box }: Visibility, text?: string): void {
  const custom = tag.includes('-');
  if (!(custom || BUILT_IN_HOSTS.has(tag)) || shadowOf(element)) return;
  const size = (box.right - box.left) * (box.bottom - box.top) + (custom && element.matches(':defined') ? 0.5 : 0);
  const before = cleared.get(element);
  if (before === size) return;
  cleared.set(element, size);
  const likely =
    custom || (size > 0 && !element.firstElementChild?.checkVisibility() && !(text ?? element.textContent).trim());
  if (likely || (before === undefined && suspects.length < ASKED_ANYWAY)) suspects.push(element);
}

export function countSuspects(): number {
  return suspects.length;
}

export function takeSuspects(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}

export function noteClosedRoots(...roots: ShadowRoot[]): void {
  roots.forEach(addClosedRoot);
}

/** Some may be of the frames inside this one. */
export function noteListeners(...nodes: Node[]): void {
  nodes.forEach(naturalise);
  for (const node of nodes) if (node instanceof Element) listening.add(node);
}

export function theDocument(): Document {
  return document;
}
