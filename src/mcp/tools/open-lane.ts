import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { defineTool } from '../define-tool.ts';

export const openLane = defineTool({
  name: 'openLane',
  description: 'Opens a lane, which owns your tabs, and returns its id. It ends after 30 quiet minutes.',
  annotations: { destructiveHint: false, openWorldHint: false },
  input: {
    label: z.string().max(200).optional().describe('Shown to the person; up to 200 characters'),
    isolated: z.boolean().optional().describe("An empty cookie jar instead of the person's logins"),
  },
  run: ({ label, isolated = false }, { system, waiting, denied }) =>
    system.ask<string>(
      (reply) => ({ type: 'lane.open', lane: randomBytes(8).toString('hex'), label, isolated, denied, reply }),
      waiting,
    ),
});
