import { z } from 'zod';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const evaluate = defineTool({
  name: 'evaluate',
  description: '',
  annotations: { openWorldHint: true },
  input: { lane, tab, expression: z.string() },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('evaluate', args, context)),
});
