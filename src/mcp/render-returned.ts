import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { fault, messageOf, PillionError } from '../core/fault.ts';
import { maskJson } from '../core/secrets/mask.ts';
import { clip } from '../core/text.ts';
import { alreadyGone } from '../core/within.ts';
import type { ToolContext, ToolReply } from './define-tool.ts';
import { REPLY_LIMIT } from './reply-limit.ts';

interface Returned {
  tab: string;
  json: string;
  /** Fields that always fit, and those that may not. */
  brief: object;
  lists: object;
}

/** The reply of a tool that returns a value. What does not fit goes to a file, and nothing is lost. */
export async function renderReturned(
  { tab, json: raw, brief, lists }: Returned,
  context: ToolContext,
): Promise<ToolReply> {
  const json = maskJson(raw, context.system.secrets.mask);
  const rest = JSON.stringify({ ...brief, ...lists }).slice(1);
  const text = `{"tab":"${tab}","returned":${json}${rest === '}' ? '' : ','}${rest}`;
  if (text.length <= REPLY_LIMIT) return { text };
  const cut = `the result is ${json.length} characters of JSON, and is whole in the file; it starts ${clip(json, 500)}`;
  const saved = { tab, savedTo: await saveResult(context, json), cut, ...brief };
  const withLists = JSON.stringify({ ...saved, ...lists });
  if (withLists.length <= REPLY_LIMIT) return { text: withLists };
  return {
    text: JSON.stringify({ ...saved, logsAndDownloadsSavedTo: await saveResult(context, JSON.stringify(lists)) }),
  };
}

export function some(list: string[]): string[] | undefined {
  return list.length > 0 ? list : undefined;
}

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
