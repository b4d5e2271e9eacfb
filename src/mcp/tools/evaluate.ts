import * as z from 'zod';
import { clip } from '../../core/text.ts';
import { lane, ref, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';
import { renderReturned, some } from '../render-returned.ts';

const MAX_EXPRESSION = 1_000_000;
const DIALOG_HINT =
  'The page is stopped, and the result is lost. Answer with act: {"do":"dialog","accept":true} or false.';

export const evaluate = defineTool({
  name: 'evaluate',
  description:
    'Runs JavaScript in the page and returns its last value as JSON. A promise is awaited (30 s at most); a function is called.',
  annotations: { openWorldHint: true },
  input: {
    lane,
    expression: z.string().trim().min(1, 'is empty').max(MAX_EXPRESSION),
    tab,
    ref: ref.describe('The element to pass to the function, in its own frame'),
  },
  deadlineSeconds: pageDeadline,
  async run(args, context) {
    const result = await askPage('evaluate', args, context);
    const { tab, outcome, handoff, postCall } = result;
    const { json, dialog, notices = [] } = outcome;
    if (json === undefined) return renderPage(result);
    const brief = {
      dialog: dialog && { type: dialog.type, message: clip(dialog.message, 500), hint: DIALOG_HINT },
      handoff,
    };
    const lists = { notices: some([...postCall.notices, ...notices]) };
    return renderReturned({ tab, json, brief, lists }, context);
  },
});
