import { lane } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';

export const destroyLane = defineTool({
  name: 'destroyLane',
  description: 'Ends the lane, with its tabs, script and handoff.',
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane },
  async run({ lane }, { system, waiting }) {
    const { closed } = await system.askLane<{ closed: number }>(
      lane,
      (reply) => ({ type: 'ask.destroy', reply }),
      waiting,
    );
    return JSON.stringify({ closed });
  },
});
