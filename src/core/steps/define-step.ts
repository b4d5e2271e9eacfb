import type { StepFields } from './fields.ts';

export type StepField = keyof StepFields;

/** All that Pillion knows about a step of `act`, apart from how to perform it. */
export interface StepDefinition {
  /** Its line in the description of `act`. Steps with the same text share a line. */
  usage?: string;
  /** Whether it may change the page or the site, so that a read-only lane and the lock refuse it. */
  mutates: boolean;

  /** Whether it takes a ref, a description, a selector or a point. */
  target?: 'required' | 'optional';
  /** The roles that it works on, which a description means before any other control of that name. */
  roles?: string[];
  required?: StepField[];
  /** It needs exactly one of these groups of fields. */
  oneOf?: StepField[][];
  /** It needs at least one of these fields. */
  anyOf?: StepField[];
  optional?: StepField[];
  /** Says what is wrong with the values of its fields, if anything is. */
  check?(step: StepFields): string | undefined;

  /** It waits for something, for this long unless `timeoutSeconds` says otherwise. */
  waitSeconds?: number;
  /** It deals with what the step before it caused, so it runs even if that opened a dialog, a page or a tab. */
  followsUp?: boolean;
  /** It does nothing but wait, so it takes the place of the settling after the step before it. */
  onlyWaits?: boolean;
  /** It runs while a dialog has stopped the page. */
  answersDialog?: boolean;
  /** Its `text` is a key chord, such as Control+a. */
  pressesChord?: boolean;
  /** It expects a download, which may come through a new tab. */
  downloads?: boolean;
  /** Its `values` are the paths of files that it gives to the page. */
  uploads?: boolean;
  /** It is complete once the pointer has moved, which for other steps is only preparation. */
  onlyMovesPointer?: boolean;
  /** It sets a form control, so the next such step need not wait for the page's timers. */
  entersValue?: boolean;
  /** It enters text, which many pages react to only after a pause. */
  entersText?: boolean;
  /** Its effect shows only once the page has drawn a frame. */
  needsFrame?: boolean;
}

export const TARGET_FIELDS: StepField[][] = [['ref'], ['target'], ['selector'], ['x', 'y']];

export function defineStep(definition: StepDefinition): StepDefinition {
  return definition;
}
