import * as z from 'zod';
import { LEVELS } from '../../core/page/request.ts';
import { lane, tab, word } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const consoleLog = defineTool({
  name: 'console',
  description: "Lists the tab's console messages and uncaught errors, of this level and worse.",
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: { lane, tab, level: word(LEVELS, { warn: 'warning', log: 'info' }).optional(), clear: z.boolean().optional() },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('console', args, context)),
});
