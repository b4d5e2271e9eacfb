import * as z from 'zod';
import { TRAFFIC_TYPES } from '../page/log-filters.ts';
import { lane, tab, word } from './arguments.ts';
import { onlyLooks } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

export const traffic = definePageTool({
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
  traits: onlyLooks,
});
