import * as z from 'zod';
import { badStep, checkSteps } from '../steps/check-steps.ts';
import { definitionOf, describeSteps, STEP_NAMES, type Step, secondsOf } from '../steps/definitions.ts';
import { stepFields } from '../steps/fields.ts';
import { normalizeStep } from '../steps/normalize-step.ts';
import { lane, query, tab } from './arguments.ts';
import { isRecord } from './coerce.ts';
import { CALL_SECONDS, definePageTool } from './define-page-tool.ts';

/** Each step after the first, and each repeat, adds this much to the deadline, for the page to settle. */
const STEP_SECONDS = 5;
const RANGE = 'must hold 1 to 50 steps';

const step = z.strictObject({ do: z.enum(STEP_NAMES), ...stepFields.shape });

export const act = definePageTool({
  description: `Runs 1-50 steps with real input, and reports what changed (+ - ~). Stops at a failure, or at a dialog or new tab unless dialog or wait is next.
Name an element by ref, selector (CSS), x,y (screenshot pixels) or target: "Save" or link "Edit" in "words of its row". A target is found when its step runs, so one call can go through menus, dialogs and pages.
times (1-100) repeats click or press. Other fields:
${describeSteps()}`,
  annotations: { destructiveHint: true, openWorldHint: true },
  input: {
    lane,
    steps: z.array(step).min(1, RANGE).max(50, RANGE),
    tab,
    query: query.describe('Report only the best matches for these words'),
    screenshot: z.boolean().optional(),
  },
  aliases: { step: 'steps', actions: 'steps' },
  normalize: normalizeAct,
  errorAt([field, index, ...path], problem, { steps }) {
    if (field !== 'steps' || typeof index !== 'number') return undefined;
    const name = STEP_NAMES.find((each) => each === Object(Object(steps)[index]).do);
    return badStep(index, name, path.length > 0 ? `${path.join('.')}: ${problem}` : problem);
  },
  traits({ steps }) {
    const change = steps.find((each) => definitionOf(each).mutates);
    return {
      mutates: change ? `the step ${change.do}` : false,
      evaluates: steps.some(({ expression }) => expression !== undefined),
      secrets: steps.flatMap(({ secret }) => secret ?? []),
      chords: steps.flatMap(chordOf),
      answersDialog: steps.every((each) => definitionOf(each).answersDialog),
      causesRequests: true,
      hasSteps: true,
      loadsPages: true,
    };
  },
  seconds: ({ steps }) =>
    steps.reduce((sum, each) => sum + STEP_SECONDS * (each.times ?? 1) + secondsOf(each), CALL_SECONDS - STEP_SECONDS),
  prepare(args) {
    checkSteps(args.steps);
    return args;
  },
});

function chordOf(step: Step): string[] {
  const { text, modifiers = [] } = step;
  return definitionOf(step).pressesChord && text ? [[...modifiers, text].join('+')] : [];
}

/** A call with one step may have that step's fields among its own. */
function normalizeAct(given: Record<string, unknown>): Record<string, unknown> {
  const { lane, tab, query, screenshot, ...rest } = given;
  const isStep = !('steps' in rest) && ('do' in rest || 'action' in rest);
  const args = isStep ? { lane, tab, query, screenshot, steps: [rest] } : given;
  if (!Array.isArray(args.steps)) return args;
  return { ...args, steps: args.steps.map((each) => (isRecord(each) ? normalizeStep(each) : each)) };
}
