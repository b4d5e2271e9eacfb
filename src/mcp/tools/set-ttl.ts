import { count } from '../../core/text.ts';
import { DEFAULT_TTL_MINUTES } from '../../machines/lane-context.ts';
import { lane, ttlMinutes } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';

export const setTtl = defineTool({
  name: 'setTtl',
  description: 'Sets how long the lane may stay quiet before it ends and closes its tabs.',
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { lane, minutes: ttlMinutes(DEFAULT_TTL_MINUTES).default(DEFAULT_TTL_MINUTES) },
  async run({ lane, minutes }, { system, waiting }) {
    await system.askLane<void>(lane, (reply) => ({ type: 'ask.setTtl', minutes, reply }), waiting);
    return `The lane now ends after ${count(minutes, 'minute')} of quiet.`;
  },
});
