import type { Source } from '../core/browser/source.ts';
import type { Call, CallOutcome, CallResult, StartedCall, StepDone } from '../core/call.ts';
import type { Deadline } from '../core/deadline.ts';
import { type Fault, fault } from '../core/fault.ts';
import { lockRefusal } from '../core/guards/call-policy.ts';
import type { Confirmable, Confirmation, ConfirmationNews } from '../core/guards/confirmation.ts';
import { whyUnenforceable } from '../core/guards/enforceable.ts';
import type { ContextOptions, Rules } from '../core/guards/rules.ts';
import type { Ending, ViewerEvent } from '../core/handoff.ts';
import type { LaneResources } from '../core/lane-policy.ts';
import type { Reply } from '../core/reply.ts';
import type { LaneRecord } from '../core/stored/registry.ts';
import { type LaneId, ORPHAN, type TabId, type TabInfo, tabNotFound } from '../core/tabs.ts';
import { quote } from '../core/text.ts';
import type { ConfirmationNotice } from './confirmation.ts';
import type { HandoffNotice, HandoffOptions, Wait } from './handoff-setup.ts';

export const DEFAULT_TTL_MINUTES = 30;

export interface LaneInput {
  lane: LaneId;
  label?: string;
  /** The name of the browser that holds its tabs. */
  browser: string;
  source: Source;
  /** The options of its browser context. Without them it uses the profile's. */
  contextOptions?: ContextOptions;
  /** The guards of the client that opened it. */
  rules: Rules;
  locked: boolean;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
  /** The lane's record, if it was opened under an earlier supervisor. */
  past?: LaneRecord;
}

export interface QueuedCall {
  call: Call;
  deadline: Deadline;
  reply: Reply<CallResult>;
}

export interface LaneContext extends Omit<LaneInput, 'past'> {
  ttlMinutes: number;
  /** When the lane expires if it stays quiet, in epoch milliseconds. */
  expiresAt: number;
  tabs: TabId[];
  /** The same tabs in order of use, so the current one is last. */
  byUse: TabId[];
  /** The tabs with an open dialog to which no answer is on its way. */
  dialogs: TabId[];
  resources: LaneResources;
  /** What needs the person's approval. The latest page call decides, since a page goes on by itself after a call. */
  confirm: Confirmable[];
  /** The first call is the one that runs. */
  queue: QueuedCall[];
  callsStarted: number;
  /** The running call, until it has been answered or refused. */
  started?: StartedCall;
  /** The running call's tab and outcome, once they are known. */
  tab?: TabId;
  outcome?: CallOutcome;
  /** How the last handoff ended, until some call has reported that. */
  unreported?: Ending;
  /** The request that the last handoff asked the person to approve. */
  endedConfirmation?: Confirmation;
  notices: string[];
  /** Why the lane ended. */
  why?: string;
  destroyers: Reply<Destroyed>[];
}

/** `leftOpen` names the tabs that could not be closed, because their browser is out of reach. */
export interface Destroyed {
  closed: number;
  leftOpen?: TabId[];
}

/** What tools ask of a lane. Each is answered or refused. */
export type LaneRequest =
  | ({ type: 'ask.call' } & QueuedCall)
  | { type: 'ask.setTtl'; minutes: number; reply: Reply<void> }
  | { type: 'ask.listTabs'; reply: Reply<(TabInfo & { current: boolean })[]> }
  | { type: 'ask.closeTabs'; tabs?: string[]; reply: Reply<{ closed: number; skipped: number }> }
  | { type: 'ask.destroy'; reply: Reply<Destroyed> }
  | ({ type: 'ask.show'; ttlMinutes?: number } & HandoffOptions & Wait);

export type LaneEvent =
  | LaneRequest
  | HandoffNotice
  | ConfirmationNews
  | ConfirmationNotice
  | ViewerEvent
  | StepDone
  /** `reply` identifies the request that these two are about. */
  | { type: 'cancel'; reply: unknown; cause: Fault }
  | { type: 'deadline.passed'; reply: unknown }
  /** A call that ran beside the queue has been answered or refused. */
  | { type: 'aside.ended'; started: StartedCall; result?: CallResult; fault?: Fault }
  | { type: 'withdraw' }
  | { type: 'end'; why: string }
  | { type: 'lock.changed'; locked: boolean }
  /** `total` counts the browser's other tabs. `surplus` is how far the lane's tenant is now over its limit of tabs. */
  | { type: 'tab.opened'; tab: TabId; targetId: string; popup: boolean; total: number; surplus?: number }
  | { type: 'tab.closed'; tab: TabId }
  | { type: 'resources.changed'; resources: Partial<LaneResources> }
  | { type: 'dialog.changed'; tab: TabId; open: boolean }
  /** A new connection has not found these tabs. With no list, Chrome has ended, and all went with it. */
  | { type: 'tabs.lost'; tabs?: TabId[] }
  /** The Chrome that Pillion started has ended, so its target ids and browser contexts mean nothing any more. */
  | { type: 'chrome.closed' }
  /** The tabs may well be there still. With `unreachable`, connecting again has failed too. */
  | { type: 'connection.lost'; unreachable?: boolean }
  | { type: 'clock.jumped' };

/** The events that a lane sends to the supervisor. */
export type LaneNotice =
  { type: 'lane.claimed' | 'lane.released'; lane: LaneId } | { type: 'lane.ended'; lane: LaneId; why: string };

export function firstContext({ past, ...input }: LaneInput): LaneContext {
  const { ttlMinutes = DEFAULT_TTL_MINUTES, notices = [], unreported } = past ?? {};
  const confirm = past?.confirm ?? input.rules.confirm ?? [];
  const byUse = past?.tabs.map(({ tab }) => tab) ?? [];
  return {
    ...input,
    ttlMinutes,
    expiresAt: past?.deadline ?? input.now() + ttlMinutes * 60_000,
    tabs: byUse.toSorted((one, other) => Number(one.slice(1)) - Number(other.slice(1))),
    byUse,
    resources: resourcesIn(past),
    // The pages of an inherited lane are already running, so what held for them holds until its next call.
    confirm: whyUnenforceable({ confirm }, input.source) ? [] : confirm,
    notices,
    unreported,
    dialogs: [],
    queue: [],
    callsStarted: 0,
    destroyers: [],
  };
}

export function resourcesIn({ tabs = [], context, ports, lastRef = 0 }: Partial<LaneRecord> = {}): LaneResources {
  return { targets: Object.fromEntries(tabs.map(({ tab, targetId }) => [tab, targetId])), context, ports, lastRef };
}

/** The tab that a `tab` argument means. `undefined` asks for a new one. */
export function chooseTab({ byUse }: LaneContext, asked: string | undefined): TabId | undefined {
  return asked === 'new' ? undefined : (asked ?? byUse.at(-1));
}

/** Those of the lane's tabs that a `tabs.lost` event is about. */
export function lostTabs({ context, event }: { context: LaneContext; event: { tabs?: TabId[] } }): TabId[] {
  return context.tabs.filter((tab) => event.tabs?.includes(tab) ?? true);
}

export function tabRefusal(context: LaneContext, asked: string | undefined): Fault | undefined {
  const tab = chooseTab(context, asked);
  if (tab !== undefined) return context.tabs.includes(tab) ? undefined : tabNotFound(tab);
  if (context.lane !== ORPHAN) return undefined;
  const what = '"orphan" only holds tabs that a person opened';
  return fault('TAB_NOT_FOUND', what, 'name one from listTabs, or call openLane');
}

/** Why a call cannot run in this lane, even though it is the agent's turn. */
export function callRefusal(context: LaneContext, call: Call): Fault | undefined {
  const refusal = tabRefusal(context, call.tab);
  // A notice may say what became of the tab.
  if (refusal) return { ...refusal, what: [refusal.what, ...context.notices].join('; ') };
  // The caller may have a `--confirm` flag that the client which opened the lane did not have.
  const unenforceable = call.kind === 'page' ? whyUnenforceable(call.policy, context.source) : undefined;
  return unenforceable ?? (context.locked ? lockRefusal(call) : undefined);
}

/**
 * The queued answer to a dialog that is open now, if it cannot wait its turn. A page tool ends as soon as a dialog
 * opens in its tab, but a script may be waiting for that very dialog to close.
 */
export function urgentAnswer(context: LaneContext): QueuedCall | undefined {
  const [first, ...queued] = context.queue;
  return queued.find(({ call }) => {
    const tab = chooseTab(context, call.tab) ?? '';
    const endsByItself = first?.call.kind === 'page' && tab === context.tab;
    return call.traits.answersDialog && context.dialogs.includes(tab) && !endsByItself && !callRefusal(context, call);
  });
}

export function running({ queue }: LaneContext): QueuedCall {
  if (!queue[0]) throw new Error('the lane has no call to run');
  return queue[0];
}

export const queuedTooLong = fault(
  'DEADLINE',
  "the lane's earlier calls were still running at this call's deadline, so it did nothing",
  'call again when they have ended, or use another lane',
);

export function laneNotFound(
  lane: string,
  why = 'it never existed, or Pillion has stopped since it was opened',
): Fault {
  return fault('LANE_NOT_FOUND', `there is no lane ${quote(lane, 40)}: ${why}`, 'call openLane for a new one');
}
