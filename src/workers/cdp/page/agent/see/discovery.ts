import type { Sight } from '../sight.ts';
import { shadowOf } from '../tree.ts';

// What a script in the page cannot find out, and the worker learns from Chrome.

export const listening = new WeakSet<Element>();

const BUILT_IN_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
/** On a small page, any element that could have a closed shadow root is asked about. On a large one, the likely. */
const ASKED_ANYWAY = 300;

/** The size at which each element was found to have no closed root. One that gains a root seldom keeps its size. */
const cleared = new WeakMap<Element, number>();
let suspects: Element[] = [];

export function suspect({ element, box }: Sight): void {
  const custom = element.localName.includes('-');
  if (!(custom || BUILT_IN_HOSTS.has(element.localName)) || shadowOf(element)) return;
  const size = (box.right - box.left) * (box.bottom - box.top) + (custom && element.matches(':defined') ? 0.5 : 0);
  if (cleared.get(element) === size) return;
  const likely = custom || (size > 0 && !element.firstElementChild?.checkVisibility() && !element.textContent.trim());
  if (!likely && (cleared.has(element) || suspects.length >= ASKED_ANYWAY)) return;
  cleared.set(element, size);
  suspects.push(element);
}

export function countSuspects(): number {
  return suspects.length;
}

export function takeSuspects(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}
