import { z } from 'zod';
import { step } from '../../core/page/step.ts';
import { lane, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const act = defineTool({
  name: 'act',
  description: '',
  annotations: { openWorldHint: true },
  input: { lane, tab, steps: z.array(step).min(1).max(50) },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('act', args, context)),
});
