import type { CallResult, ScriptOutcome } from '../core/call.ts';
import { faultText } from '../core/fault.ts';
import { clip, quote } from '../core/text.ts';
import type { ToolContext, ToolReply } from './define-tool.ts';
import { renderReturned, some } from './render-returned.ts';
import { REPLY_LIMIT } from './reply-limit.ts';
import { saveResult } from './save-result.ts';

const DIALOG_HINT = 'The page is stopped until a script calls openDialog.accept(text?) or openDialog.dismiss().';

/** A script's reply. What does not fit goes to a file, and nothing is lost. */
export async function renderScript(
  { tab, outcome, postCall, handoff }: CallResult<ScriptOutcome>,
  context: ToolContext,
): Promise<ToolReply> {
  const { wallChecked, blocked, downloads, dialog, notices } = postCall;
  const brief = {
    wallChecked,
    blocked: blocked && { ...blocked, url: clip(blocked.url, 2000) },
    dialog: dialog && { type: dialog.type, message: clip(dialog.message, 500), hint: DIALOG_HINT },
    handoff,
  };
  const lists = { logs: some(outcome.logs), downloads: some(downloads), notices: some(notices) };

  if ('fault' in outcome) {
    const { fault, where } = outcome;
    // The message may hold a page's words, and must stay on its own line.
    const head = faultText({ ...fault, what: quote(fault.what, 3000).slice(1, -1).replaceAll('\\"', '"') });
    const text = `${head}\n${JSON.stringify({ tab, where, ...brief, ...lists })}`;
    if (text.length <= REPLY_LIMIT && fault.what.length <= 3000) return { text, isError: true };
    const savedTo = await saveResult(context, JSON.stringify({ error: fault.what, ...lists }));
    return { text: `${head}\n${JSON.stringify({ tab, where, ...brief, savedTo })}`, isError: true };
  }

  return renderReturned({ tab, json: outcome.json, brief, lists }, context);
}
