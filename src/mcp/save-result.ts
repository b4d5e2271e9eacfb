import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { fault, messageOf, PillionError } from '../core/fault.ts';
import { maskJson } from '../core/secrets/mask.ts';
import { clip } from '../core/text.ts';
import { alreadyGone } from '../core/with-timeout.ts';
import type { ToolContext } from './define-tool.ts';

/** Writes what is too long for a reply to a file, and gives its path. */
export async function saveResult({ system: { paths, secrets }, rules }: ToolContext, json: string): Promise<string> {
  const results = rules.tenant?.downloads ?? paths.results;
  const file = path.join(results, `${randomBytes(8).toString('hex')}.json`);
  try {
    await fs.mkdir(results, { recursive: true });
    await fs.writeFile(file, maskJson(json, secrets.mask), { mode: 0o600 });
    return file;
  } catch (cause) {
    await fs.rm(file, { force: true }).catch(alreadyGone);
    const what = `the call ran, but its result is too long for a reply and cannot be saved: ${messageOf(cause)}; it starts ${clip(json, 2000)}`;
    const next = "free some space on the state folder's disk, or return less";
    throw new PillionError(fault('STATE_UNUSABLE', what, next), { cause });
  }
}
