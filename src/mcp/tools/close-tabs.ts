import * as z from 'zod';
import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';

export const closeTabs = defineTool({
  name: 'closeTabs',
  description: "Closes these tabs. Ids that are not the lane's are skipped.",
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane, tabs: z.array(z.string().trim()).max(1000) },
  run: async ({ lane, tabs }, { system, waiting }) =>
    JSON.stringify(await system.askLane(lane, (reply) => ({ type: 'ask.closeTabs', tabs, reply }), waiting)),
});
