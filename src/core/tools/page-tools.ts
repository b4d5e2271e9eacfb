import * as z from 'zod';
import { fault, PillionError } from '../fault.ts';
import { parseJson } from '../json-line.ts';
import { lane, tab } from './arguments.ts';
import { definePageTool } from './define-page-tool.ts';

const MAX_INPUT = 1_000_000;

export const pageTools = definePageTool({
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
  traits: ({ name, input }) => ({
    mutates: name !== undefined && "calling a page's tool",
    invokes: name === undefined ? undefined : { name, input: JSON.stringify(parseInput(input)) },
    repeatable: true,
  }),
  prepare({ input: text, ...args }, { PILLION_WEBMCP: enabled }) {
    const input = parseInput(text);
    const problem = !input ? 'is not a JSON object' : text && !args.name ? 'needs a name' : undefined;
    if (problem)
      throw new PillionError(fault('BAD_ARGUMENT', `input: ${problem}`, 'give a name, and input such as {"id": 3}'));
    return { ...args, input, enabled };
  },
});

function parseInput(text: string | undefined): object | undefined {
  return parseJson(z.record(z.string(), z.unknown()), text?.trim() || '{}');
}
