import * as z from 'zod';
import { moveOf } from '../page/address.ts';
import { lane, query, tab } from './arguments.ts';
import { definePageTool } from './define-page-tool.ts';

export const navigate = definePageTool({
  description: 'Opens a page, waits for it to settle, and reports it as observe does.',
  annotations: { destructiveHint: false, openWorldHint: true },
  input: { lane, url: z.string().describe('Or back, forward, reload, hardReload'), tab, query },
  traits: ({ url }) => ({
    mutates: false,
    ...(moveOf(url) ? { revisits: true } : { opens: url }),
    repeatable: true,
    loadsPages: true,
  }),
});
