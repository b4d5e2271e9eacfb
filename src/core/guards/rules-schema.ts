import * as z from 'zod';
import { CONFIRMABLE } from './confirmation.ts';

/** A network policy: where a browser context's traffic may go. */
/** Stored files and the relays of other builds hold this under the key `fence`, so that key cannot be renamed. */
export const networkPolicy = z.strictObject({
  /** Patterns, as `originPattern` writes them. What may be written may be read. */
  origins: z.strictObject({ read: z.array(z.string()), write: z.array(z.string()) }).optional(),
  /** If present, only public addresses may be reached, and these ranges. */
  addresses: z.array(z.string()).optional(),
});

/** One API key of a hosted server, with its limits and the paths of its own files. */
export const tenant = z.strictObject({
  id: z.string(),
  maxLanes: z.number(),
  maxTabs: z.number(),
  downloads: z.string(),
  cookies: z.string(),
});

/** A client's guards, or those under which a lane was opened. It is strict, so that an unknown rule is never ignored. */
export const rules = z.strictObject({
  /** The names of the tools that may not be used. */
  denied: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
  fence: networkPolicy.optional(),
  confirm: z.array(z.enum(CONFIRMABLE)).optional(),
  denyCredentials: z.boolean().optional(),
  tenant: tenant.optional(),
});

/** The options of a browser context other than the profile's. Lanes that give the same name share the context. */
export const contextOptions = z.strictObject({
  name: z.string(),
  /** It shares the profile's logins for the origins that it may reach. */
  seeded: z.boolean(),
  fence: networkPolicy.optional(),
  tenant: tenant.optional(),
  /** It starts with its tenant's saved logins, and saves them. */
  kept: z.boolean().optional(),
});
