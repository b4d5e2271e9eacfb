import * as z from 'zod';
import { LEVELS } from '../page/log-filters.ts';
import { lane, tab, word } from './arguments.ts';
import { onlyLooks } from './call-traits.ts';
import { definePageTool } from './define-page-tool.ts';

export const consoleLog = definePageTool({
  description: "Lists the tab's console messages and uncaught errors, of this level and worse.",
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: { lane, tab, level: word(LEVELS, { warn: 'warning', log: 'info' }).optional(), clear: z.boolean().optional() },
  traits: onlyLooks,
});
