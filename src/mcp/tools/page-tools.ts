import type * as z from 'zod';
import type { CallResult } from '../../core/call.ts';
import type { PageCall, PageOutcome } from '../../core/page/request.ts';
import { pageToolDeclarations } from '../../core/tools/declarations.ts';
import { CALL_SECONDS, type PageToolDeclaration } from '../../core/tools/define-page-tool.ts';
import { defineTool } from '../define-tool.ts';
import { renderPage } from '../render.ts';

const declarations: Record<string, PageToolDeclaration<z.ZodRawShape, unknown>> = pageToolDeclarations;

/** One MCP tool for each declaration in src/core/tools. Each sends its call to the lane and renders the result. */
export const pageTools = Object.entries(declarations).map(([tool, declaration]) =>
  defineTool({
    ...declaration,
    name: tool,
    async run(given, context) {
      const { machines, deadline, settings, folders, traits, policy } = context;
      const args = declaration.prepare?.(given, settings) ?? given;
      const timeoutSeconds = declaration.seconds?.(given) ?? CALL_SECONDS;
      const call = { kind: 'page', tool, args, tab: given.tab, timeoutSeconds, folders, traits, policy } as PageCall;
      const result = await machines.askLane(String(given.lane), { type: 'ask.call', call, deadline }, deadline);
      return renderPage(result as CallResult<PageOutcome>, context, declaration.bareJson);
    },
  }),
);
