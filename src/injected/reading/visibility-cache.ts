import { noteHostCandidate } from '../snapshot/discovery.ts';
import { parentOf } from '../tree.ts';
import { type Visibility, visibilityWithin } from '../visibility.ts';

/** On a larger page, only custom elements are measured just to look for closed shadow roots. */
const SMALL_PAGE = 20_000;

/** Sights for a walk that needs few of them. Each is worked out once, so many matches cost no more than the page. */
export class VisibilityCache {
  readonly #known = new Map<Element, Visibility>();
  readonly #small = document.getElementsByTagName('*').length <= SMALL_PAGE;

  of(element: Element): Visibility {
    const visibility = this.#known.get(element) ?? visibilityWithin(this.ofParent(element), element);
    this.#known.set(element, visibility);
    return visibility;
  }

  ofParent(element: Element): Visibility | undefined {
    const parent = parentOf(element);
    return parent ? this.of(parent) : undefined;
  }

  noteHostCandidate(element: Element): void {
    if (!(this.#small || element.localName.includes('-')) || !element.isConnected) return;
    const visibility = this.of(element);
    if (visibility.drawn) noteHostCandidate(visibility);
  }
}
