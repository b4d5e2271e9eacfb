import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';

export const hideBrowser = defineTool({
  name: 'hideBrowser',
  description: "Withdraws the lane's handoff. Returns the claims on the screen that remain.",
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { lane },
  run: async ({ lane }, { system, waiting }) =>
    JSON.stringify(await system.ask((reply) => ({ type: 'lane.hide', lane, reply }), waiting)),
});
