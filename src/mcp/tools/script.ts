import * as z from 'zod';
import type { CallResult, ScriptOutcome } from '../../core/call.ts';
import { lane, ranged, tab } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { QUEUE_SECONDS } from '../page-call.ts';
import { renderScript } from '../render-script.ts';

const MAX_SOURCE = 1_000_000;

export const script = defineTool({
  name: 'script',
  description:
    "Runs the body of an async JavaScript function and returns its JSON result. In scope: page and context (Playwright, this lane's tabs only), state (kept between scripts), fs (promises), path, require, console.",
  annotations: { openWorldHint: true },
  input: {
    lane,
    source: z.string().max(MAX_SOURCE),
    tab,
    timeoutSeconds: ranged(1, 3600, 'Whole script: ', 50).default(50),
    operationTimeoutSeconds: ranged(0.001, 3600, 'Each Playwright call: ', 30).default(30),
    checkWall: z.boolean().default(true).describe('Report a login or captcha as "blocked"; default true'),
  },
  deadlineSeconds: ({ timeoutSeconds }) => timeoutSeconds + QUEUE_SECONDS,
  async run({ lane, ...rest }, context) {
    const { system, waiting, folders } = context;
    const call = { tool: 'script', folder: folders[0], ...rest } as const;
    const result = await system.askLane<CallResult>(lane, (reply) => ({ type: 'ask.call', call, reply }), waiting);
    return renderScript(result as CallResult<ScriptOutcome>, context);
  },
});
