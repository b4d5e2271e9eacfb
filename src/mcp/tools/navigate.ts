import { z } from 'zod';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const navigate = defineTool({
  name: 'navigate',
  description: '',
  annotations: { openWorldHint: true },
  input: { lane, tab, url: z.string() },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('navigate', args, context)),
});
