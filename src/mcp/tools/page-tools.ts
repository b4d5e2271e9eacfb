import * as z from 'zod';
import { fault, PillionError } from '../../core/fault.ts';
import { parseJson } from '../../core/json-line.ts';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

const MAX_INPUT = 1_000_000;

export const pageTools = defineTool({
  name: 'pageTools',
  description: "Lists the page's WebMCP tools, or calls the one named with input (a JSON object, as text).",
  annotations: { openWorldHint: true },
  input: {
    lane,
    tab,
    name: z.string().min(1).optional(),
    input: z
      // Some clients turn text that holds JSON into its value.
      .preprocess((given) => (typeof given === 'object' ? JSON.stringify(given) : given), z.string().max(MAX_INPUT))
      .optional(),
  },
  deadlineSeconds: pageDeadline,
  async run({ input: text, ...args }, context) {
    const input = parseJson(z.record(z.string(), z.unknown()), text?.trim() || '{}');
    const problem = !input ? 'is not a JSON object' : text && !args.name ? 'needs a name' : undefined;
    if (problem)
      throw new PillionError(fault('BAD_ARGUMENT', `input: ${problem}`, 'give a name, and input such as {"id": 3}'));
    const enabled = context.system.settings.PILLION_WEBMCP;
    return renderPage(await askPage('pageTools', { ...args, input, enabled }, context));
  },
});
