import * as z from 'zod';
import { CONFIRMABLE } from './confirmation.ts';

/** Where a cookie jar's traffic may go. */
export const fence = z.strictObject({
  /** Patterns, as `originPattern` writes them. What may be written may be read. */
  origins: z.strictObject({ read: z.array(z.string()), write: z.array(z.string()) }).optional(),
  /** If present, only public addresses may be reached, and these ranges. */
  addresses: z.array(z.string()).optional(),
});

/** One key of a hosted server: its share, and its own files. */
export const tenant = z.strictObject({
  id: z.string(),
  maxLanes: z.number(),
  maxTabs: z.number(),
  downloads: z.string(),
  cookies: z.string(),
});

/** What a client's flags say, or what a lane was opened under. Strict, so that a rule is never dropped unread. */
export const rules = z.strictObject({
  /** Tools. */
  denied: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
  fence: fence.optional(),
  confirm: z.array(z.enum(CONFIRMABLE)).optional(),
  denyCredentials: z.boolean().optional(),
  tenant: tenant.optional(),
});

/** A cookie jar apart from the profile. Lanes that give the same name share it. */
export const contextOptions = z.strictObject({
  name: z.string(),
  /** It starts with the profile's cookies for the origins that it may reach. */
  seeded: z.boolean(),
  fence: fence.optional(),
  tenant: tenant.optional(),
  /** It starts with its tenant's saved cookies, and saves them. */
  kept: z.boolean().optional(),
});
