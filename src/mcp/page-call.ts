import type { CallResult } from '../core/call.ts';
import { faultText } from '../core/fault.ts';
import type { PageArguments, PageOutcome, PageTool } from '../core/page/request.ts';
import { quote } from '../core/text.ts';
import type { ToolContext, ToolReply } from './define-tool.ts';

/** A call may wait this long behind the lane's earlier ones. */
export const QUEUE_SECONDS = 3700;
export const PAGE_SECONDS = 50;
export const pageDeadline = () => PAGE_SECONDS + QUEUE_SECONDS;

/** Sends a page tool's call to its lane. */
export async function askPage<Tool extends PageTool>(
  tool: Tool,
  given: PageArguments[Tool] & { lane: string; tab?: string },
  { system, waiting, folders, policy }: ToolContext,
  timeoutSeconds = PAGE_SECONDS,
): Promise<CallResult<PageOutcome>> {
  const { lane, tab } = given;
  const call = { tool, tab, args: given, timeoutSeconds, folders, policy };
  const answer = await system.askLane<CallResult>(lane, (reply) => ({ type: 'ask.call', call, reply }), waiting);
  const result = answer as CallResult<PageOutcome>;
  if (result.outcome.asked)
    system.tellLane(lane, { type: 'confirm', tab: result.tab, confirmation: result.outcome.asked });
  return result;
}

/** A report as a reply, with what the lane itself has to tell after the `tab` line. */
export function renderPage({ outcome, handoff, postCall }: CallResult<PageOutcome>): ToolReply {
  const { fault, head, body, image } = outcome;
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
