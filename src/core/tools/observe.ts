import * as z from 'zod';
import { lane, offset, query, ref, saveTo, tab } from './arguments.ts';
import { onlyLooks } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

export const observe = definePageTool({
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
  traits: onlyLooks,
});
