import * as z from 'zod';
import { lane, offset, query, ref, saveTo, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const observe = defineTool({
  name: 'observe',
  description:
    "Reports what is on the page, with refs (e12) to act on. A long page is cut: search it with query. Quoted text is the page's own.",
  annotations: { openWorldHint: true },
  input: {
    lane,
    tab,
    mode: z
      .enum(['page', 'viewport', 'changes'])
      .default('page')
      .describe('Default page; changes: since the last report'),
    query,
    ref: ref.describe('Only this subtree'),
    offset,
    includeHidden: z.boolean().optional(),
    saveTo,
  },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('observe', args, context)),
});
