import * as z from 'zod';
import { checkSteps } from '../steps/check-steps.ts';
import { definitionOf, describeSteps, STEP_NAMES, type Step, secondsOf } from '../steps/definitions.ts';
import { stepFields } from '../steps/fields.ts';
import { lane, query, tab } from './arguments.ts';
import { CALL_SECONDS, definePageTool } from './define-page-tool.ts';

/** Each step after the first adds this much to the deadline, for the page to settle. */
const STEP_SECONDS = 5;
const RANGE = 'must hold 1 to 50 steps';

const step = z.strictObject({ do: z.enum(STEP_NAMES), ...stepFields.shape });

export const act = definePageTool({
  description: `Runs 1-50 steps with real input, lets the page settle, and reports what changed (+ - ~). Stops at a failure, or at a dialog, new page or new tab unless dialog or wait is next.
Target: ref, selector (CSS) or x,y (screenshot pixels). Other fields:
${describeSteps()}`,
  annotations: { destructiveHint: true, openWorldHint: true },
  input: {
    lane,
    steps: z.array(z.preprocess(withoutNulls, step)).min(1, RANGE).max(50, RANGE),
    tab,
    query: query.describe('Report the best matches for these words instead'),
  },
  traits({ steps }) {
    const change = steps.find((each) => definitionOf(each).mutates);
    return {
      mutates: change ? `the step ${change.do}` : false,
      evaluates: steps.some(({ expression }) => expression !== undefined),
      secrets: steps.flatMap(({ secret }) => secret ?? []),
      chords: steps.flatMap(chordOf),
      answersDialog: steps.every((each) => definitionOf(each).answersDialog),
      repeatable: true,
      hasSteps: true,
      loadsPages: true,
    };
  },
  seconds: ({ steps }) =>
    steps.reduce((sum, each) => sum + STEP_SECONDS + secondsOf(each), CALL_SECONDS - STEP_SECONDS),
  prepare(args) {
    checkSteps(args.steps);
    return args;
  },
});

function chordOf(step: Step): string[] {
  const { text, modifiers = [] } = step;
  return definitionOf(step).pressesChord && text ? [[...modifiers, text].join('+')] : [];
}

/** Some clients send null for each field that the model left out. */
function withoutNulls(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}
