import { suspect } from '../snapshot/discovery.ts';
import { parentOf } from '../tree.ts';
import { type Visibility, visibilityWithin } from '../visibility.ts';

/** On a larger page, only custom elements are measured just to look for closed shadow roots. */
const SMALL_PAGE = 20_000;

/** Sights for a walk that needs few of them. Each is worked out once, so many matches cost no more than the page. */
export class VisibilityCache {
  readonly #sights = new Map<Element, Visibility>();
  readonly #small = document.getElementsByTagName('*').length <= SMALL_PAGE;

  sightOf(element: Element): Visibility {
    const sight = this.#sights.get(element) ?? visibilityWithin(this.sightAround(element), element);
    this.#sights.set(element, sight);
    return sight;
  }

  sightAround(element: Element): Visibility | undefined {
    const parent = parentOf(element);
    return parent ? this.sightOf(parent) : undefined;
  }

  suspect(element: Element): void {
    if (!(this.#small || element.localName.includes('-')) || !element.isConnected) return;
    const sight = this.sightOf(element);
    if (sight.drawn) suspect(sight);
  }
}
