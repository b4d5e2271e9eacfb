import * as z from 'zod';
import { lane, query, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const navigate = defineTool({
  name: 'navigate',
  description: 'Opens a page, waits for it to settle, and reports it as observe does.',
  annotations: { destructiveHint: false, openWorldHint: true },
  input: { lane, url: z.string().describe('Or back, forward, reload, hardReload'), tab, query },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('navigate', args, context)),
});
