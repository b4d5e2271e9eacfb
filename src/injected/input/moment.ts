import { after } from '../settling/clock.ts';
import { runningAnimations } from '../settling/motion.ts';
import { elementOf, pin } from '../snapshot/elements.ts';
import { contains } from '../tree.ts';

const NO_TIMERS_MS = 100;
const MOVES = /^(transform|translate|scale|rotate|opacity|top|left|right|bottom|inset|margin|(max)?(height|width))/i;

export function afterFrame(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => resolve()));
}

/** Lets the timers run that the page set for "right after this event". */
export function afterTask(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve);
    // Where scripts are forbidden, as in a sandboxed frame, only this runs.
    after(NO_TIMERS_MS).then(() => resolve());
  });
}

/** An id that follows the element through a step which changes what is around it. */
export function holdElement(id: number): number {
  return pin(elementOf(id));
}

/** What an id stands for, unless that has gone. */
export function survivorOf(id: number): Element | undefined {
  try {
    return elementOf(id);
  } catch {
    return undefined;
  }
}

/** Whether the element is being slid or faded into place. */
export function isArriving(element: Element): boolean {
  return runningEffects(element).some(
    (effect) =>
      effect.target &&
      !effect.pseudoElement &&
      contains(effect.target, element) &&
      Number.isFinite(effect.getComputedTiming().endTime) &&
      effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property))),
  );
}

/** Whether a cover looks as if it will go by itself: it fades, is a toast, or shows that something is loading. */
export function isPassing(cover: Element): boolean {
  const busy = '[aria-busy=true], [role=progressbar], progress, [role=status], [role=alert]';
  return (
    cover.matches(busy) ||
    cover.querySelector(busy) !== null ||
    runningEffects(cover).some(({ target }) => contains(cover, target))
  );
}

function runningEffects(near: Element): KeyframeEffect[] {
  const roots = new Set<Document | ShadowRoot>([document]);
  for (let root = near.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) roots.add(root);
  return runningAnimations(roots).flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect : []));
}
