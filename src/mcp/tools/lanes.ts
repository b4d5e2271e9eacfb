import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { MAIN_BROWSER } from '../../core/browser/source.ts';
import { count } from '../../core/text.ts';
import { lane, ttlMinutes } from '../../core/tools/arguments.ts';
import { onlyLooks } from '../../core/tools/call-traits.ts';
import { DEFAULT_TTL_MINUTES } from '../../machines/lane-context.ts';
import { defineTool } from '../define-tool.ts';

const OUT_OF_REACH =
  'The lane has ended, but its browser cannot be reached. These tabs are closed when Pillion next connects to it, unless Pillion stops first.';

export const openLane = defineTool({
  name: 'openLane',
  description: 'Opens a lane, which owns your tabs, and returns its id. It ends after 30 quiet minutes.',
  annotations: { destructiveHint: false, openWorldHint: false },
  input: {
    label: z.string().max(200).optional().describe('Shown to the person; up to 200 characters'),
    isolated: z.boolean().optional().describe("An empty cookie jar instead of the person's logins"),
    readOnly: z.boolean().optional().describe('Only navigate and look'),
    browser: z.string().trim().toLowerCase().optional().describe('A name from browserStatus'),
  },
  traits: onlyLooks,
  run({ label, isolated, readOnly, browser = MAIN_BROWSER }, { machines, deadline, rules }) {
    const opening = { lane: randomBytes(8).toString('hex'), label, browser, isolated, rules: { ...rules, readOnly } };
    return machines.ask({ type: 'lane.open', ...opening }, deadline.signal);
  },
});

export const setTtl = defineTool({
  name: 'setTtl',
  description: 'Sets how long the lane may stay quiet before it ends and closes its tabs.',
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { lane, minutes: ttlMinutes(DEFAULT_TTL_MINUTES).default(DEFAULT_TTL_MINUTES) },
  traits: onlyLooks,
  async run({ lane, minutes }, { machines, deadline }) {
    await machines.askLane(lane, { type: 'ask.setTtl', minutes }, deadline);
    return `The lane now ends after ${count(minutes, 'minute')} of quiet.`;
  },
});

export const destroyLane = defineTool({
  name: 'destroyLane',
  description: 'Ends the lane, with its tabs, script and handoff.',
  annotations: { idempotentHint: true, openWorldHint: false },
  input: { lane },
  traits: onlyLooks,
  async run({ lane }, { machines, deadline }) {
    const { closed, leftOpen } = await machines.askLane(lane, { type: 'ask.destroy' }, deadline);
    return JSON.stringify({ closed, leftOpen, hint: leftOpen && OUT_OF_REACH });
  },
});
