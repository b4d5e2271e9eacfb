import type { Call, CallResult, Outcome } from '../core/call.ts';
import { type Fault, fault } from '../core/fault.ts';
import type { ConfirmationRequest } from '../core/guards/confirmation.ts';
import type { ContextOptions, Rules } from '../core/guards/rules.ts';
import type { Ending, ViewerEvent } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import { definitionOf } from '../core/steps/definitions.ts';
import type { LaneRecord } from '../core/stored/registry.ts';
import { type LaneId, ORPHAN, type TabId, type TabInfo, tabNotFound } from '../core/tabs.ts';
import { quote } from '../core/text.ts';
import type { Confirm, HandoffNotice, HandoffOptions, Wait } from './handoff-context.ts';

export const DEFAULT_TTL_MINUTES = 30;

export interface LaneInput {
  lane: LaneId;
  label?: string;
  /** The name of the browser that holds its tabs. */
  browser: string;
  /** With none, it uses the profile. */
  jar?: ContextOptions;
  /** What it was opened under. */
  rules: Rules;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
  /** Where the lane had got to under an earlier supervisor. */
  past?: LaneRecord;
}

interface QueuedCall {
  call: Call;
  reply: Reply<CallResult>;
}

export interface LaneContext extends Omit<LaneInput, 'past'> {
  ttlMinutes: number;
  /** When it expires if it stays quiet, by `now`. */
  deadline: number;
  tabs: TabId[];
  /** The same tabs, the current one last. */
  byUse: TabId[];
  /** The first call is the one that runs. */
  queue: QueuedCall[];
  /** When the latest call began to run, by `now`. */
  callSince?: number;
  /** The running call's tab and outcome, once they are known. */
  tab?: TabId;
  outcome?: Outcome;
  /** How the last handoff ended, until some call has said so. */
  unreported?: Ending;
  /** What it had asked the person to allow. */
  endedConfirmation?: ConfirmationRequest;
  notices: string[];
  /** Why the lane ended. */
  why?: string;
  destroyers: Reply<{ closed: number }>[];
}

/** What tools ask of a lane. Each is answered or refused. */
export type LaneRequest =
  | ({ type: 'ask.call' } & QueuedCall)
  | { type: 'ask.setTtl'; minutes: number; reply: Reply<void> }
  | { type: 'ask.listTabs'; reply: Reply<(TabInfo & { current: boolean })[]> }
  | { type: 'ask.closeTabs'; tabs?: string[]; reply: Reply<{ closed: number; skipped: number }> }
  | { type: 'ask.destroy'; reply: Reply<{ closed: number }> }
  | ({ type: 'ask.show'; ttlMinutes?: number } & HandoffOptions & Wait);

export type LaneEvent =
  | LaneRequest
  | HandoffNotice
  | ViewerEvent
  | Confirm
  | { type: 'cancel'; reply: unknown }
  | { type: 'withdraw' }
  | { type: 'end'; why: string }
  /** `total` counts the browser's other tabs. `surplus` is how many its key now has past its share. */
  | { type: 'tab.opened'; tab: TabId; popup: boolean; total: number; surplus?: number }
  | { type: 'tab.closed'; tab: TabId }
  | { type: 'tabs.lost' }
  | { type: 'connection.lost' }
  | { type: 'clock.jumped' };

/** What a lane tells the supervisor. */
export type LaneNotice =
  { type: 'lane.claimed' | 'lane.released'; lane: LaneId } | { type: 'lane.ended'; lane: LaneId; why: string };

export function firstContext({ past, ...input }: LaneInput): LaneContext {
  const { ttlMinutes = DEFAULT_TTL_MINUTES, notices = [], unreported } = past ?? {};
  const byUse = past?.tabs.map(({ tab }) => tab) ?? [];
  const tabs = byUse.toSorted((one, other) => Number(one.slice(1)) - Number(other.slice(1)));
  const deadline = past?.deadline ?? input.now() + ttlMinutes * 60_000;
  return { ...input, ttlMinutes, deadline, tabs, byUse, notices, unreported, queue: [], destroyers: [] };
}

/** The tab that a `tab` argument means. `undefined` asks for a new one. */
export function chooseTab({ byUse }: LaneContext, asked: string | undefined): TabId | undefined {
  return asked === 'new' ? undefined : (asked ?? byUse.at(-1));
}

export function tabRefusal(context: LaneContext, asked: string | undefined): Fault | undefined {
  const tab = chooseTab(context, asked);
  if (tab !== undefined) return context.tabs.includes(tab) ? undefined : tabNotFound(tab);
  if (context.lane !== ORPHAN) return undefined;
  return fault(
    'TAB_NOT_FOUND',
    '"orphan" only holds tabs that a person opened',
    'name one from listTabs, or call openLane',
  );
}

/** Why the call at the head of the queue cannot run, on the agent's own turn. */
export function callRefusal(context: LaneContext): Fault | undefined {
  const { call } = running(context);
  const refusal = tabRefusal(context, call.tab);
  // A notice may say what became of the tab.
  return refusal && { ...refusal, what: [refusal.what, ...context.notices].join('; ') };
}

export function onlyAnswersDialog(call: Call): boolean {
  return (
    call.tool === 'act' && 'steps' in call.args && call.args.steps.every((step) => definitionOf(step).answersDialog)
  );
}

export function ownsTabOf(context: LaneContext, call: Call): boolean {
  return context.tabs.includes(chooseTab(context, call.tab) ?? '');
}

export function running({ queue }: LaneContext): QueuedCall {
  if (!queue[0]) throw new Error('the lane has no call to run');
  return queue[0];
}

export const personHasControl = fault(
  'PERSON_HAS_CONTROL',
  'the person is using this lane',
  'call showBrowser with waitSeconds to wait for them, or hideBrowser to take it back',
);

export const personTookControl = {
  ...personHasControl,
  what: 'the person took control, so this call was stopped; what it did so far stands',
};

export const notForOrphan = fault(
  'BAD_ARGUMENT',
  'lane: "orphan" has no TTL and no handoff',
  'use it only to list, read and close tabs, and call openLane for the rest',
);

export function handoffCancelled(note: string | undefined): Fault {
  const what = `the person cancelled the handoff${note ? ` with the note ${quote(note, 4000)}` : ''}, so this call did nothing`;
  return fault('HANDOFF_CANCELLED', what, 'heed that before you go on; the next call will run');
}

export function laneNotFound(
  lane: string,
  why = 'it never existed, or Pillion has stopped since it was opened',
): Fault {
  return fault('LANE_NOT_FOUND', `there is no lane ${quote(lane, 40)}: ${why}`, 'call openLane for a new one');
}
