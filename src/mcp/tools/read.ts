import * as z from 'zod';
import { lane, offset, query, ref, saveTo, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const read = defineTool({
  name: 'read',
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
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('read', args, context)),
});
