import type { z } from 'zod';
import type { contextOptions, networkPolicy, rules, tenant } from './rules-schema.ts';

// The schemas are in a file of their own, so that the relay need not load zod.

export type NetworkPolicy = z.infer<typeof networkPolicy>;
export type Tenant = z.infer<typeof tenant>;
export type Rules = z.infer<typeof rules>;
export type ContextOptions = z.infer<typeof contextOptions>;

export function isGuarded({ fence, confirm = [], denyCredentials = false }: Rules): boolean {
  return !!fence || confirm.length > 0 || denyCredentials;
}

/** The browser context that a new lane needs, unless it can use the profile's. Chrome sets a proxy per context. */
export function contextOptionsFor(
  lane: string,
  isolated: boolean,
  { fence, tenant }: Rules,
): ContextOptions | undefined {
  if (tenant) return { name: isolated ? lane : tenant.id, seeded: false, fence, tenant, kept: !isolated };
  return isolated || fence ? { name: lane, seeded: !isolated, fence } : undefined;
}
