import { nextFrame } from '../settling/clock.ts';
import { queryAll } from '../tree.ts';
import { isVisible, overflowsToPage } from '../visibility.ts';

/** An element or a frame's document that scrolls, with how much of its content lies outside it. */
export interface Pane {
  width: number;
  height: number;
  hiddenWidth: number;
  hiddenHeight: number;
}

/** Rounding and shadows make many elements scroll by a few pixels. */
const SLACK_PX = 8;

let positions: [element: Element, left: number, top: number][] = [];

/** The visible panes that hide some of their content. The main document is not one, since a picture can hold all of it. */
export function scrollingPanes(): Pane[] {
  const root = window === top ? null : document.scrollingElement;
  return queryAll('*').flatMap((element) => {
    const { clientWidth: width, clientHeight: height } = element;
    if (height === 0) return [];
    const [across, down] = [element.scrollWidth - width, element.scrollHeight - height];
    if (Math.max(across, down) <= SLACK_PX || (element !== root && overflowsToPage(element))) return [];
    const { overflowX, overflowY } = getComputedStyle(element);
    const hidden = (px: number, overflow: string) =>
      px > SLACK_PX && (element === root ? !/hidden|clip/.test(overflow) : /auto|scroll/.test(overflow)) ? px : 0;
    const pane = { width, height, hiddenWidth: hidden(across, overflowX), hiddenHeight: hidden(down, overflowY) };
    return pane.hiddenWidth + pane.hiddenHeight > 0 && (element === root || isVisible(element)) ? pane : [];
  });
}

/** A pane that grows to fit its content loses its scroll position. */
export function noteScrollPositions(): void {
  const scrolled = queryAll('*').filter(({ scrollLeft, scrollTop }) => scrollLeft !== 0 || scrollTop !== 0);
  positions = scrolled.map((element) => [element, element.scrollLeft, element.scrollTop]);
}

export async function restoreScrollPositions(): Promise<void> {
  const noted = positions.splice(0);
  // It is done twice, because a page that lays itself out by script may need a frame to shrink its panes again.
  for (let round = 0; round < 2 && noted.length > 0; round++) {
    await afterResize();
    for (const [element, left, top] of noted) element.scrollTo({ left, top, behavior: 'instant' });
  }
}

/** Resolves when the page has had its `resize` event, and one more frame in which to draw what that changed. */
export async function afterResize(): Promise<void> {
  await nextFrame();
  await nextFrame();
}
