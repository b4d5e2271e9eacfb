import * as z from 'zod';
import { contextOptions, rules } from '../guards/rules-schema.ts';
import { CAUSES, OUTCOMES } from '../handoff.ts';
import { ORPHAN } from '../tabs.ts';

const laneId = z.union([z.string().regex(/^[0-9a-f]{16}$/), z.literal(ORPHAN)]);
const counter = z.number().int().min(0);
const port = z.number().int().min(1).max(65_535);
const outcome = z.enum(OUTCOMES);

const laneRecord = z.object({
  lane: laneId,
  label: z.string().optional(),
  browser: z.string(),
  /** The options of the lane's browser context. Without them it uses the profile's. */
  jar: contextOptions.optional(),
  rules,
  /** What needed the person's yes at its latest call, whose client may have had more guards than the lane. */
  confirm: rules.shape.confirm,
  ttlMinutes: z.number().min(1).max(1440),
  /** When it expires, in milliseconds since 1970. */
  deadline: z.number(),
  /** In order of use, so the current tab is last. */
  tabs: z.array(z.object({ tab: z.string().regex(/^t[1-9]\d{0,14}$/), targetId: z.string() })),
  /** The id of its browser context, and the ports of that context's proxy. */
  context: z.string().optional(),
  ports: z.tuple([port, port]).optional(),
  /** No ref that the lane has been given is higher. */
  lastRef: counter,
  unreported: z.object({ outcome, cause: z.enum(CAUSES).optional(), note: z.string().optional() }).optional(),
  notices: z.array(z.string()),
});

const unique = (ids: string[]) => new Set(ids).size === ids.length;

/** lanes.json: what the next supervisor needs to go on with the lanes. It holds nothing from any page. */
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
