import { maskJson } from '../core/secrets/mask.ts';
import { clip } from '../core/text.ts';
import type { ToolContext, ToolReply } from './define-tool.ts';
import { REPLY_LIMIT } from './reply-limit.ts';
import { saveResult } from './save-result.ts';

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
