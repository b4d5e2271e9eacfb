import { suspect } from '../see/discovery.ts';
import { type Sight, sightWithin } from '../sight.ts';
import { parentOf } from '../tree.ts';

/** On a larger page, only custom elements are measured just to look for closed shadow roots. */
const SMALL_PAGE = 20_000;

/** Sights for a walk that needs few of them. Each is worked out once, so many matches cost no more than the page. */
export class Survey {
  readonly #sights = new Map<Element, Sight>();
  readonly #small = document.getElementsByTagName('*').length <= SMALL_PAGE;

  sightOf(element: Element): Sight {
    const sight = this.#sights.get(element) ?? sightWithin(this.sightAround(element), element);
    this.#sights.set(element, sight);
    return sight;
  }

  sightAround(element: Element): Sight | undefined {
    const parent = parentOf(element);
    return parent ? this.sightOf(parent) : undefined;
  }

  suspect(element: Element): void {
    if (!(this.#small || element.localName.includes('-')) || !element.isConnected) return;
    const sight = this.sightOf(element);
    if (sight.drawn) suspect(sight);
  }
}
