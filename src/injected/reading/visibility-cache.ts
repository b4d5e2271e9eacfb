import { noteHostCandidate } from '../snapshot/discovery.ts';
import { parentOf } from '../tree.ts';
import { type Visibility, visibilityWithin } from '../visibility.ts';

/** On a page with more elements than this, only custom elements are checked for closed shadow roots. */
const SMALL_PAGE = 20_000;

/** Computes each element's visibility on demand and only once, for a walk that needs that of just a few. */
export class VisibilityCache {
  readonly #known = new Map<Element, Visibility>();
  readonly #small = document.getElementsByTagName('*').length <= SMALL_PAGE;

  of(element: Element): Visibility {
    const visibility = this.#known.get(element) ?? visibilityWithin(element, this.ofParent(element));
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
