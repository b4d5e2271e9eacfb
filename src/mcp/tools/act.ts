import * as z from 'zod';
import { checkSteps } from '../../core/steps/check-steps.ts';
import { describeSteps, STEP_NAMES, type Step, secondsOf } from '../../core/steps/definitions.ts';
import { stepFields } from '../../core/steps/fields.ts';
import { lane, query, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, PAGE_SECONDS, QUEUE_SECONDS, renderPage } from '../page-call.ts';

/** What each further step may spend on settling. */
const STEP_SECONDS = 5;
const RANGE = 'must hold 1 to 50 steps';

const step = z.strictObject({ do: z.enum(STEP_NAMES), ...stepFields.shape });

export const act = defineTool({
  name: 'act',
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
  deadlineSeconds: ({ steps }) => secondsFor(steps) + QUEUE_SECONDS,
  async run(args, context) {
    checkSteps(args.steps);
    return renderPage(await askPage('act', args, context, secondsFor(args.steps)));
  },
});

function secondsFor(steps: Step[]): number {
  return steps.reduce((sum, each) => sum + STEP_SECONDS + secondsOf(each), PAGE_SECONDS - STEP_SECONDS);
}

/** Some clients send null for each field that the model left out. */
function withoutNulls(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}
