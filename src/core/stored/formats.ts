import * as z from 'zod';
import { DISPLAY_KINDS } from '../browser/facts.ts';
import { parseJson } from '../json-line.ts';
import { registry } from './registry.ts';

const ownProcess = z.object({ pid: z.number().int().min(2), born: z.string() });

const displayFacts = z.object({
  kind: z.enum(DISPLAY_KINDS),
  why: z.string(),
  pid: z.number().optional(),
  x11: z.object({ display: z.string(), authority: z.string() }).optional(),
  wayland: z.object({ display: z.string(), control: z.string() }).optional(),
  vncSocket: z.string().optional(),
});

/**
 * Every file that Pillion keeps in the state folder. A change of shape needs a new version, a migration, and a sample
 * in test/formats.
 */
const formats = {
  'profile.json': z.discriminatedUnion('version', [
    z.object({ version: z.literal(1), passwordStore: z.string() }),
    z.object({
      version: z.literal(2),
      passwordStore: z.string(),
      /** The D-Bus session in which the keyring last answered, and the name of Pillion's own entry there. */
      bus: z.string().optional(),
      mark: z.string().optional(),
      /** The profile has moved to the keyring, and its older cookies have not been encrypted with that yet. */
      hasBasicCookies: z.boolean().optional(),
    }),
  ]),
  'last-stop.json': z.object({ version: z.literal(1), why: z.string(), at: z.string() }),
  /** Locked from this time on, in milliseconds since 1970. */
  'lock.json': z.object({ version: z.literal(1), from: z.number() }),
  'secrets.json': z.object({
    version: z.literal(1),
    secrets: z.array(z.object({ name: z.string(), origin: z.string() })),
  }),
  /** Each tenant's folder has one. Version 2 is encrypted, and the files in `logins/` beside it have that form too. */
  'cookies.json': z.discriminatedUnion('version', [
    z.object({
      version: z.literal(1),
      cookies: z.array(z.looseObject({ name: z.string(), value: z.string(), domain: z.string() })),
    }),
    z.object({ version: z.literal(2), tenant: z.string(), jwe: z.string() }),
  ]),
  'lanes.json': registry,
  'processes.json': z.object({
    version: z.literal(1),
    chrome: ownProcess.extend({ endpoint: z.string().optional() }).optional(),
    display: z.array(ownProcess).default([]),
    displayFacts: displayFacts.optional(),
    /** The wayvnc process. The display outlives it, and it is started again when a viewer needs it. */
    vnc: ownProcess.optional(),
    /** The variables under which all these were started. */
    settings: z.record(z.string(), z.string()).optional(),
  }),
};

export type Stored = { [Name in keyof typeof formats]: z.infer<(typeof formats)[Name]> };
const schemas: { [Name in keyof Stored]: z.ZodType<Stored[Name]> } = formats;

export const storedNames = Object.keys(formats) as (keyof Stored)[];

const LATEST_VERSIONS: Partial<Record<keyof Stored, number>> = { 'profile.json': 2, 'cookies.json': 2 };

export function parseStored<Name extends keyof Stored>(name: Name, text: string): Stored[Name] | 'damaged' | 'newer' {
  // Some editors begin a file with a byte order mark, which `trim` takes too.
  const json = text.trim();
  const fromLater = z.object({
    version: z
      .number()
      .int()
      .gt(LATEST_VERSIONS[name] ?? 1),
  });
  return parseJson(schemas[name], json) ?? (parseJson(fromLater, json) ? 'newer' : 'damaged');
}
