/** The scrollbars return after this long even if the worker never calls `showScrollbars`. */
const AT_MOST_MS = 40_000;

let hiding: Animation | undefined;

/**
 * To capture beyond the viewport, Chrome removes the window's scrollbars, which shifts the layout, and it does not
 * restore them. So they are hidden beforehand with an animation, which leaves the DOM unchanged.
 */
export function hideScrollbars(): void {
  hiding?.cancel();
  hiding = document.documentElement?.animate({ scrollbarWidth: ['none', 'none'] }, AT_MOST_MS);
}

export function showScrollbars(): void {
  hiding?.cancel();
}
