import * as z from 'zod';
import { lane, ref, saveTo, tab } from './arguments.ts';
import { onlyLooks } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

export const screenshot = definePageTool({
  description: 'Takes a picture of the viewport, for when looks matter: observe and read cost less.',
  annotations: { openWorldHint: true },
  input: {
    lane,
    tab,
    ref: ref.describe('Only this element'),
    fullPage: z.boolean().optional(),
    marks: z.boolean().optional().describe("Draw the controls' refs"),
    format: z
      .enum(['jpeg', 'png', 'pdf'])
      .optional()
      .describe("Default: saveTo's ending, else jpeg. A pdf is always saved"),
    saveTo: saveTo.describe('Write it, at full size, to this file'),
  },
  traits: onlyLooks,
  prepare(args) {
    const byEnding = (['png', 'pdf'] as const).find((ending) => args.saveTo?.toLowerCase().endsWith(`.${ending}`));
    return { ...args, format: args.format ?? byEnding ?? 'jpeg' };
  },
});
