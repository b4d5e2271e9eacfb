import * as z from 'zod';
import type { CallResult, ScriptOutcome } from '../../core/call.ts';
import { lane, ranged, tab } from '../../core/tools/arguments.ts';
import { CALL_SECONDS } from '../../core/tools/define-page-tool.ts';
import { defineTool } from '../define-tool.ts';
import { renderScript } from '../render.ts';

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
  aliases: { code: 'source', script: 'source' },
  traits: () => ({ mutates: 'script' }),
  // This is the time that it has to start. The lane then gives it its whole `timeoutSeconds`.
  seconds: ({ timeoutSeconds }) => CALL_SECONDS + timeoutSeconds,
  async run({ lane, ...args }, context) {
    const { machines, deadline, folders, traits, policy } = context;
    const call = { kind: 'script', tool: 'script', ...args, folder: folders[0], traits, policy } as const;
    const result = await machines.askLane(lane, { type: 'ask.call', call, deadline }, deadline);
    return renderScript(result as CallResult<ScriptOutcome>, context);
  },
});
