import { contains, shadowOf } from '../tree.ts';

/** An animation with longer than this to run is a countdown or a decoration, and is not waited for. */
const LONGEST_MS = 2000;
/** Matches the CSS properties that cannot show, hide or move anything, and a keyframe's own timing fields. */
const COSMETIC =
  /color|shadow|^(background|border|outline|stroke|fill|textDecoration|(computed)?offset$|easing|composite)/i;
const MOVES = /^(transform|translate|scale|rotate|opacity|top|left|right|bottom|inset|margin|(max)?(height|width))/i;
const CONTROLS = 'a, button, input, select, textarea, img, iframe, slot, [role]:not([role=presentation]), [tabindex]';

export function runningAnimations(roots: Iterable<Document | ShadowRoot>): Animation[] {
  return [...roots]
    .flatMap((root) => root.getAnimations())
    .filter(({ playState, timeline }) => playState === 'running' && timeline instanceof DocumentTimeline);
}

/** Whether an animation will end soon, and may change what a report says. */
export function affectsReport({ effect, currentTime, playbackRate }: Animation): boolean {
  if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
  const [now, end] = [Number(currentTime), Number(effect.getComputedTiming().endTime)];
  const left = (playbackRate < 0 ? now : end - now) / Math.abs(playbackRate);
  if (!(left <= LONGEST_MS) || !hasContent(effect.target)) return false;
  return propertiesOf(effect).some((name) => !COSMETIC.test(name));
}

export function isEndless({ effect }: Animation): boolean {
  return effect?.getComputedTiming().endTime === Number.POSITIVE_INFINITY;
}

/** A ripple or a chevron has nothing to report. An empty fixed element counts, because it may be a backdrop. */
function hasContent(element: Element): boolean {
  if (element.matches(CONTROLS) || element.querySelector(CONTROLS) || shadowOf(element)) return true;
  return !!element.textContent?.trim() || getComputedStyle(element).position === 'fixed';
}

/** Whether a finite animation is sliding or fading the element, or one of its ancestors, into place. */
export function isAnimatingIn(element: Element): boolean {
  return runningEffects(element).some((effect) => {
    if (!effect.target || effect.pseudoElement || !contains(effect.target, element)) return false;
    return Number.isFinite(effect.getComputedTiming().endTime) && propertiesOf(effect).some((name) => MOVES.test(name));
  });
}

/** Whether an overlay is likely to go away by itself: it is animating, or is a toast or a loading indicator. */
export function isTransient(cover: Element): boolean {
  const busy = '[aria-busy=true], [role=progressbar], progress, [role=status], [role=alert]';
  if (cover.matches(busy) || cover.querySelector(busy)) return true;
  return runningEffects(cover).some(({ target }) => contains(cover, target));
}

function runningEffects(near: Element): KeyframeEffect[] {
  const roots = new Set<Document | ShadowRoot>([document]);
  for (let root = near.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) roots.add(root);
  return runningAnimations(roots).flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect : []));
}

function propertiesOf(effect: KeyframeEffect): string[] {
  return effect.getKeyframes().flatMap(Object.keys);
}
