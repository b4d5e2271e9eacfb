import type { CallResult, ScriptOutcome } from '../core/call.ts';
import { codedError, fault, faultText, messageOf, PillionError } from '../core/fault.ts';
import type { PageOutcome } from '../core/page/request.ts';
import { maskJson } from '../core/secrets/mask.ts';
import type { OpenDialog } from '../core/tabs.ts';
import { clip, quote } from '../core/text.ts';
import { type Caller, REPLY_LIMIT, type ToolReply } from './define-tool.ts';
import { writeResult } from './results.ts';

// Turns a call's result into the text of a reply. What does not fit goes to a file, so nothing is lost.

type Output = Pick<Caller, 'results' | 'mask'>;

const SCRIPT_DIALOG = 'The page is stopped until a script calls openDialog.accept(text?) or openDialog.dismiss().';
const PAGE_DIALOG =
  'The page is stopped, and the result is lost. Answer with act: {"do":"dialog","accept":true} or false.';

/** A page tool's reply: JSON if the tool returned a value, or else a report with the lane's own lines after the first. */
export async function renderPage(
  { tab, outcome, handoff, postCall }: CallResult<PageOutcome>,
  output: Output,
  bareJson?: { cut: string },
): Promise<ToolReply> {
  const { fault, head, body, image, json, dialog, notices = [] } = outcome;
  if (json !== undefined) {
    const brief = { dialog: describeDialog(dialog, PAGE_DIALOG), handoff };
    const lists = { notices: unlessEmpty([...postCall.notices, ...notices]) };
    if (!bareJson) return renderValue(tab, json, brief, lists, output);
    const text = JSON.stringify({ ...JSON.parse(json), ...brief, ...lists });
    if (text.length <= REPLY_LIMIT) return { text };
    return { text: JSON.stringify({ savedTo: await saveResult(json, output), ...bareJson, ...brief, ...lists }) };
  }
  const lines = [
    ...(fault ? [faultText(fault)] : []),
    ...head.slice(0, 1),
    ...(handoff ? [`handoff ${handoff.outcome}${handoff.note ? ` ${quote(handoff.note, 4000)}` : ''}`] : []),
    ...postCall.notices.map((notice) => `notice ${quote(notice, 300)}`),
    ...head.slice(1),
    ...(body ? [body] : []),
  ];
  return { text: lines.join('\n'), image, isError: fault ? true : undefined };
}

export async function renderScript(
  { tab, outcome, postCall, handoff }: CallResult<ScriptOutcome>,
  output: Output,
): Promise<ToolReply> {
  const { wallChecked, blocked, downloads, dialog, notices } = postCall;
  const brief = {
    wallChecked,
    blocked: blocked && { ...blocked, url: clip(blocked.url, 2000) },
    dialog: describeDialog(dialog, SCRIPT_DIALOG),
    handoff,
  };
  const lists = { logs: unlessEmpty(outcome.logs), downloads: unlessEmpty(downloads), notices: unlessEmpty(notices) };
  if (!('fault' in outcome)) return renderValue(tab, outcome.json, brief, lists, output);

  const { fault, where } = outcome;
  // The message may quote a page, so it is escaped to stay on its own line.
  const head = faultText({ ...fault, what: quote(fault.what, 3000).slice(1, -1).replaceAll('\\"', '"') });
  const text = `${head}\n${JSON.stringify({ tab, where, ...brief, ...lists })}`;
  if (text.length <= REPLY_LIMIT && fault.what.length <= 3000) return { text, isError: true };
  const savedTo = await saveResult(JSON.stringify({ error: fault.what, ...lists }), output);
  return { text: `${head}\n${JSON.stringify({ tab, where, ...brief, savedTo })}`, isError: true };
}

/** The fields in `brief` always fit in a reply. The value and the `lists` may not. */
async function renderValue(tab: string, raw: string, brief: object, lists: object, output: Output): Promise<ToolReply> {
  const json = maskJson(raw, output.mask);
  const rest = JSON.stringify({ ...brief, ...lists }).slice(1);
  const text = `{"tab":"${tab}","returned":${json}${rest === '}' ? '' : ','}${rest}`;
  if (text.length <= REPLY_LIMIT) return { text };
  const cut = `the result is ${json.length} characters of JSON, and is whole in the file; it starts ${clip(json, 500)}`;
  const saved = { tab, savedTo: await saveResult(json, output), cut, ...brief };
  const withLists = JSON.stringify({ ...saved, ...lists });
  if (withLists.length <= REPLY_LIMIT) return { text: withLists };
  const logsAndDownloadsSavedTo = await saveResult(JSON.stringify(lists), output);
  return { text: JSON.stringify({ ...saved, logsAndDownloadsSavedTo }) };
}

async function saveResult(json: string, { results, mask }: Output): Promise<string> {
  return writeResult(results, maskJson(json, mask)).catch((cause) => {
    const space = "free some space on the state folder's disk";
    const {
      code,
      what: why,
      next,
    } = cause instanceof PillionError ? cause.fault : fault('STATE_UNUSABLE', messageOf(cause), space);
    const what = `the call ran, but its result is too long for a reply and cannot be saved: ${why}; it starts ${clip(json, 2000)}`;
    throw codedError(code, what, `${next}, or return less`, { cause });
  });
}

function describeDialog(dialog: OpenDialog | undefined, hint: string) {
  return dialog && { type: dialog.type, message: clip(dialog.message, 500), hint };
}

function unlessEmpty(list: string[]): string[] | undefined {
  return list.length > 0 ? list : undefined;
}
