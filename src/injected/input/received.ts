import { focusedElement } from '../tree.ts';

// Chrome acknowledges input that it drops, as it does under a tab-modal dialog of its own, so only the document can say
// what arrived. Event Timing counts trusted events before any listener runs. The page therefore cannot hide one by
// stopping its propagation, and the count also works in a sandboxed frame where no listener runs.

/** These pass their input to a document or a plugin whose events this document does not count. */
const EMBEDDERS = 'embed, object, iframe, frame, fencedframe';

/** How many presses this document has received, or `undefined` if it would not count one on this element. */
export function pressesReceived(element?: Element): number | undefined {
  const passesOn = element?.matches(EMBEDDERS) || element?.querySelector(EMBEDDERS);
  return passesOn ? undefined : performance.eventCounts.get('pointerdown');
}

/** How many keys this document has received, or `undefined` if they go past it, as to the open list of a `select`. */
export function keysReceived(): number | undefined {
  const passesOn = focusedElement()?.matches(`${EMBEDDERS}, :is(select:open, input:open)`);
  return passesOn ? undefined : performance.eventCounts.get('keydown');
}
