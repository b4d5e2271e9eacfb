import * as z from 'zod';
import { TRAFFIC_TYPES } from '../../core/page/request.ts';
import { lane, tab, word } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { askPage, pageDeadline, renderPage } from '../page-call.ts';

export const traffic = defineTool({
  name: 'traffic',
  description:
    'Lists the tab\'s requests, with credentials redacted. match: words of the URL, a method or a status. request: "r3", with its headers and bodies. saveTo: a HAR file.',
  annotations: { openWorldHint: true },
  input: {
    lane,
    tab,
    match: z.string().max(500).optional(),
    type: word(TRAFFIC_TYPES).optional(),
    request: z.preprocess((given) => (typeof given === 'number' ? `r${given}` : given), z.string().trim()).optional(),
    clear: z.boolean().optional(),
    saveTo: z.string().min(1).optional(),
  },
  deadlineSeconds: pageDeadline,
  run: async (args, context) => renderPage(await askPage('traffic', args, context)),
});
