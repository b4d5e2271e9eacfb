import * as z from 'zod';
import { lane, offset, query, ref, saveTo, tab } from './arguments.ts';
import { onlyLooks } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

export const read = definePageTool({
  description:
    "Gives the page's visible text, with tables, code and link addresses but no refs. A long page is cut: search it with query. What is inside the fence is the page's own.",
  annotations: { openWorldHint: true },
  input: {
    lane,
    tab,
    format: z
      .enum(['markdown', 'text', 'html'])
      .default('markdown')
      .describe('Default markdown. html includes what is hidden'),
    ref: ref.describe('Only this element'),
    selector: z.string().trim().min(1, 'is empty').max(2000).optional().describe('Only what matches this CSS'),
    query,
    offset,
    saveTo,
  },
  traits: onlyLooks,
});
