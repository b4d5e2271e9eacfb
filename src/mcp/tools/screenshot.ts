import { z } from 'zod';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const screenshot = defineTool({
  name: 'screenshot',
  description: '',
  annotations: { openWorldHint: true },
  input: { lane, tab, format: z.enum(['jpeg', 'png', 'pdf']).default('jpeg') },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('screenshot', args, context)),
});
