import * as z from 'zod';
import { MAIN_BROWSER } from '../browser/source.ts';
import { contextOptions, rules } from '../guards/rules-schema.ts';
import { OUTCOMES } from '../handoff.ts';
import { ORPHAN } from '../tabs.ts';

const laneId = z.union([z.string().regex(/^[0-9a-f]{16}$/), z.literal(ORPHAN)]);
const counter = z.number().int().min(0);
const port = z.number().int().min(1).max(65_535);
const outcome = z.enum(OUTCOMES);

const laneRecord = z.object({
  lane: laneId,
  label: z.string().optional(),
  browser: z.string().default(MAIN_BROWSER),
  /** With none, it uses the profile. */
  jar: contextOptions.optional(),
  rules,
  ttlMinutes: z.number().min(1).max(1440),
  /** When it expires, in milliseconds since 1970. */
  deadline: z.number(),
  /** The current one last. */
  tabs: z.array(z.object({ tab: z.string().regex(/^t[1-9]\d{0,14}$/), targetId: z.string() })),
  /** Its jar's browser context, and the ports at which that looks for its proxy. */
  context: z.string().optional(),
  ports: z.tuple([port, port]).optional(),
  /** No ref that the lane has been given is higher. */
  lastRef: counter,
  unreported: z.object({ outcome, note: z.string().optional() }).optional(),
  notices: z.array(z.string()),
});

const unique = (ids: string[]) => new Set(ids).size === ids.length;

/** What the next supervisor needs to go on with the lanes: plain facts, and nothing from any page. */
export const registry = z
  .object({
    version: z.literal(1),
    lastTab: counter,
    lanes: z.array(laneRecord),
    /** The latest lanes to end, and why. */
    ended: z.array(z.tuple([laneId, z.string()])),
  })
  .refine(({ lanes, lastTab }) => {
    const tabs = lanes.flatMap((lane) => lane.tabs);
    return (
      unique(lanes.map(({ lane }) => lane)) &&
      unique(tabs.map(({ tab }) => tab)) &&
      unique(tabs.map(({ targetId }) => targetId)) &&
      tabs.every(({ tab }) => Number(tab.slice(1)) <= lastTab)
    );
  });

export type Registry = z.infer<typeof registry>;
export type LaneRecord = z.infer<typeof laneRecord>;
