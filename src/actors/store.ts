import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { fault, PillionError } from '../core/fault.ts';
import { jsonLine, parseJson } from '../core/json-line.ts';
import { quote } from '../core/text.ts';
import type { Paths } from './paths.ts';

const ownProcess = z.object({ pid: z.number().int().min(2), born: z.string() });

/** Every file that Pillion keeps in the state folder. A change of shape needs a new version and a migration. */
const formats = {
  'profile.json': z.object({ version: z.literal(1), passwordStore: z.string() }),
  'last-stop.json': z.object({ version: z.literal(1), why: z.string(), at: z.string() }),
  'processes.json': z.object({
    version: z.literal(1),
    chrome: ownProcess.extend({ endpoint: z.string().optional() }).optional(),
    display: z.array(ownProcess).default([]),
    /** wayvnc. The display outlives it, and it is started again when a viewer needs it. */
    vnc: ownProcess.optional(),
  }),
};

export type Stored = { [Name in keyof typeof formats]: z.infer<(typeof formats)[Name]> };
const schemas: { [Name in keyof Stored]: z.ZodType<Stored[Name]> } = formats;

export function load<Name extends keyof Stored>(paths: Paths, name: Name): Stored[Name] | undefined {
  const file = paths.file(name);
  if (!fs.existsSync(file)) return undefined;
  const value = parseJson(schemas[name], fs.readFileSync(file, 'utf8'));
  if (value) return value;
  const what = `${quote(file, 500)} is damaged, or was written by a newer Pillion`;
  throw new PillionError(
    fault('STATE_UNUSABLE', what, 'upgrade Pillion, or delete that file; the profile is not affected'),
  );
}

export function save<Name extends keyof Stored>(paths: Paths, name: Name, value: Stored[Name]): void {
  writeFileAtomic.sync(paths.file(name), jsonLine(value), { mode: 0o600, fsync: name === 'profile.json' });
}
