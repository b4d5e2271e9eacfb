import { nextFrame } from '../settling/clock.ts';
import { pathOf } from '../tree.ts';
import { isTransparent, revealedByScrolling, visibilityOf } from '../visibility.ts';
import { until } from './collect-rows.ts';
import { staysHidden } from './detect.ts';
import { scrollerOf, windowOf } from './survey.ts';

/** How long a section that is on screen gets to start showing. */
const FADE_MS = 1000;

/** Scrolls transparent sections onto the screen, to learn which of them the page then shows. */
export class SectionRevealer {
  readonly began = performance.now();
  readonly #waiting: Set<Element>;
  readonly #firstPositions = new Map<Element, number>();

  constructor(sections: Element[]) {
    this.#waiting = new Set(sections);
  }

  /** Brings the next section to the middle of the screen. Returns whether there are more. */
  async step(): Promise<boolean> {
    const [section] = this.#waiting;
    if (!section) return false;
    this.#waiting.delete(section);
    if (!section.isConnected) return true;
    const shows = () => !isTransparent(visibilityOf(section));
    if (shows()) return Boolean(revealedByScrolling.add(section));
    this.#centre(section);
    // A frame that is off screen gets no intersections, so its sections prove nothing by staying hidden.
    if (!(await intersects(section))) return true;
    const fades = () => section.getAnimations().some(({ playState }) => playState === 'running');
    if ((await until(FADE_MS, shows)) || (fades() && (await until(3 * FADE_MS, shows))))
      revealedByScrolling.add(section);
    else if (!fades()) staysHidden.add(section);
    return true;
  }

  async restore(): Promise<void> {
    for (const [scroller, top] of this.#firstPositions) scroller.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
  }

  /** Unlike `scrollIntoView`, this moves nothing outside the document, which could not be put back. */
  #centre(section: Element): void {
    const scrolls = (outer: Element) => outer === document.documentElement || visibilityOf(outer).scrolls;
    for (const pane of pathOf(section).slice(1).filter(scrolls)) {
      const scroller = scrollerOf(pane);
      if (!this.#firstPositions.has(scroller)) this.#firstPositions.set(scroller, scroller.scrollTop);
      const { start, end } = windowOf(pane, 'y');
      const { top, height } = section.getBoundingClientRect();
      scroller.scrollBy({ top: top + Math.min(height, end - start) / 2 - (start + end) / 2, behavior: 'instant' });
    }
  }
}

async function intersects(element: Element): Promise<boolean> {
  let seen = false;
  const observer = new IntersectionObserver((entries) => {
    seen ||= entries.some(({ isIntersecting }) => isIntersecting);
  });
  observer.observe(element);
  await until(FADE_MS / 4, () => seen);
  observer.disconnect();
  return seen;
}
