import type { Screen } from '../../machines/supervisor-context.ts';
import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { overviewFor } from '../overview-for.ts';

export const hideBrowser = defineTool({
  name: 'hideBrowser',
  description: "Withdraws the lane's handoff. Returns the claims on the screen that remain.",
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { lane },
  async run({ lane }, { system, waiting, rules: { tenant } }) {
    const screen = await system.ask<Screen>((reply) => ({ type: 'lane.hide', lane, reply }), waiting);
    const { onScreen, claims } = tenant ? overviewFor(system, tenant) : screen;
    return JSON.stringify({ onScreen, claims });
  },
});
