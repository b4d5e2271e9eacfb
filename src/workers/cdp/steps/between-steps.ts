import { refIn } from '../../../core/description/parse.ts';
import { definitionOf, type Step } from '../../../core/steps/definitions.ts';
import type { Settling } from '../page/settling/settle.ts';

/** What has happened in the tab since a step began. */
export interface TabChanges {
  closed: boolean;
  dialog: boolean;
  navigating: boolean;
  /** The tab got a new document during this step, or during any step of the call. */
  loaded: boolean;
  loadedInCall: boolean;
  popup: boolean;
}

/** How to settle after a step. Between two steps, that is only as much as the next one needs. */
export function settlingFor(step: Step, next?: Step): Settling {
  const { needsFrame, entersValue, entersText, waitSeconds, onlyMovesPointer } = definitionOf(step);
  const pace = needsFrame ? 'drawn' : next && entersValue ? 'brief' : 'usual';
  const inForm = entersValue && next && definitionOf(next).entersValue;
  // A ref names an element that exists already. Any other target may appear only after this step.
  return {
    pace,
    patient: !waitSeconds && !inForm && next?.ref === undefined,
    typed: entersText,
    hovered: onlyMovesPointer,
  };
}

/** Says why the next step must not run: the caller cannot have foreseen the page that it would act on. */
export function reasonToStop(step: Step, next: Step, after: TabChanges): string | undefined {
  const { onlyWaits, downloads } = definitionOf(step);
  if (after.closed) return 'the tab closed';
  if (definitionOf(next).followsUp) return undefined;
  if (after.dialog) return 'a dialog opened';
  // A caller who waits, or who describes the next element, expects a new page but cannot know its refs.
  const hasRef = next.ref !== undefined || refIn(next.to ?? '') !== undefined;
  const described = next.target !== undefined && !hasRef;
  if (after.navigating && !described) return 'a new page is on its way';
  if (hasRef ? after.loaded || after.loadedInCall : after.loaded && !onlyWaits && !described)
    return 'a new page loaded';
  return after.popup && !downloads && !onlyWaits ? 'a new tab opened' : undefined;
}
