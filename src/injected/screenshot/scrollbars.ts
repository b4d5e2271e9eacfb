/** If nobody brings them back, they return by themselves. */
const AT_MOST_MS = 40_000;

let hiding: Animation | undefined;

/**
 * Chrome takes the window's scrollbars away to photograph past the viewport, which moves the page, and does not bring
 * them back. So they are taken away first, by an animation, which changes nothing in the DOM.
 */
export function hideScrollbars(): void {
  hiding?.cancel();
  hiding = document.documentElement?.animate({ scrollbarWidth: ['none', 'none'] }, AT_MOST_MS);
}

export function showScrollbars(): void {
  hiding?.cancel();
}
