import { unshadowed } from '../tree.ts';
import { shows, startPass, visibilityOf } from '../visibility.ts';

/** Tracking pixels and "visually hidden" boxes are no larger than this. */
const TINY_PX = 4;

/** Whether a person could see a wall's element, after scrolling if need be. `frame` is the window that it is in. */
export function isShown(element: Element, frame: Window = window): boolean {
  if (!unshadowed(element).checkVisibility()) return false;
  // A form that fades in is still transparent when its page has loaded, and is a wall all the same.
  const { visible, box, flow } = visibilityOf(element, startPass(frame, true));
  return visible && shows(box, flow.reach, TINY_PX);
}
