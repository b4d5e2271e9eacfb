import * as z from 'zod';
import { lane, ref, saveTo, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const screenshot = defineTool({
  name: 'screenshot',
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
  deadlineSeconds: pageDeadline,
  async run(args, context) {
    const byEnding = (['png', 'pdf'] as const).find((ending) => args.saveTo?.toLowerCase().endsWith(`.${ending}`));
    return renderPage(await askPage('screenshot', { ...args, format: args.format ?? byEnding ?? 'jpeg' }, context));
  },
});
