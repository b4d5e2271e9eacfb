import { z } from 'zod';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const read = defineTool({
  name: 'read',
  description: '',
  annotations: { openWorldHint: true },
  input: { lane, tab, format: z.enum(['markdown', 'text', 'html']).default('markdown') },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('read', args, context)),
});
