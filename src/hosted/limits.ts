import * as z from 'zod';
import { parseVariables, type Variables, whole } from '../core/settings.ts';

export const MAX_BODY_BYTES = 4_000_000;
/** A request's headers must arrive within this time, and then so must its body. */
export const ARRIVAL_MS = 10_000;
export const CONNECTIONS_PER_KEY = 50;
/** The limit on calls that are running or queued, each of which holds its arguments in memory. */
export const CALLS_PER_KEY = 100;
export const DRAIN_MS = 15_000;

const schema = z.object({
  PILLION_KEY_LANES: whole(1, 10_000, 'lanes').default(10),
  PILLION_KEY_TABS: whole(1, 10_000, 'tabs').default(24),
  PILLION_KEY_RATE: whole(1, 1e9, 'requests a minute').default(600),
  PILLION_ADDRESS_RATE: whole(1, 1e9, 'requests a minute').default(300),
  PILLION_CONNECTION_IDLE: whole(1, 2_000_000, 'seconds').default(3600),
});

export type Limits = z.infer<typeof schema>;

export function parseLimits(variables: Variables): Limits {
  return parseVariables(schema, variables);
}
