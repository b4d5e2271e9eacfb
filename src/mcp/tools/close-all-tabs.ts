import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';

export const closeAllTabs = defineTool({
  name: 'closeAllTabs',
  description: "Closes all the lane's tabs and keeps the lane.",
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane },
  async run({ lane }, { system, waiting }) {
    const { closed } = await system.askLane<{ closed: number }>(
      lane,
      (reply) => ({ type: 'ask.closeTabs', reply }),
      waiting,
    );
    return JSON.stringify({ closed });
  },
});
