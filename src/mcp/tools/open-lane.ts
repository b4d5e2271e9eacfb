import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { MAIN_BROWSER, unknownBrowser } from '../../core/browser/source.ts';
import { fault, PillionError } from '../../core/fault.ts';
import { whyUnenforceable } from '../../core/guards/enforceable.ts';
import { contextOptionsFor } from '../../core/guards/rules.ts';
import { sourcesOf } from '../../core/settings.ts';
import { defineTool } from '../define-tool.ts';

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
  async run({ label, isolated = false, readOnly, browser = MAIN_BROWSER }, { system, waiting, rules: flags }) {
    const sources = sourcesOf(system.settings);
    const source = sources.get(browser);
    if (!source) throw new PillionError(unknownBrowser(browser, [...sources.keys()]));
    const unenforceable = whyUnenforceable(flags, source, system.settings.PILLION_CHROME_ARGS);
    if (unenforceable) throw new PillionError(unenforceable);
    const { tenant } = flags;
    if (tenant && system.overview().lanes.filter((each) => each.tenant === tenant.id).length >= tenant.maxLanes) {
      const next = 'end one with destroyLane, wait for one to expire, or have PILLION_KEY_LANES raised';
      throw new PillionError(fault('LANE_LIMIT', `this key has all of its ${tenant.maxLanes} lanes open`, next));
    }
    const lane = randomBytes(8).toString('hex');
    if (tenant) system.noteOwner(lane, tenant.id);
    const rules = { ...flags, readOnly };
    const jar = contextOptionsFor(lane, isolated, rules, browser);
    await system.ask((reply) => ({ type: 'lane.open', lane, label, browser, jar, rules, reply }), waiting);
    const unwritten = system.keepLanes();
    if (!unwritten) return lane;
    system.tellLane(lane, { type: 'end', why: 'it could not be recorded' });
    throw new PillionError(unwritten);
  },
});
