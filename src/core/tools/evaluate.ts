import * as z from 'zod';
import { lane, ref, tab } from './arguments.ts';
import { definePageTool } from './define-page-tool.ts';

const MAX_EXPRESSION = 1_000_000;

export const evaluate = definePageTool({
  description:
    'Runs JavaScript in the page and returns its last value as JSON. A promise is awaited (30 s at most); a function is called.',
  annotations: { openWorldHint: true },
  input: {
    lane,
    expression: z.string().trim().min(1, 'is empty').max(MAX_EXPRESSION),
    tab,
    ref: ref.describe('The element to pass to the function, in its own frame'),
  },
  traits: () => ({ mutates: false, evaluates: true }),
});
