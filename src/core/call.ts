import type { Fault } from './fault.ts';
import type { CallPolicy } from './guards/call-policy.ts';
import type { Ending } from './handoff.ts';
import type { PageCall, PageOutcome } from './page/request.ts';
import type { Step } from './steps/definitions.ts';
import type { LaneId, OpenDialog, TabId } from './tabs.ts';
import type { CallTraits } from './tools/call-traits.ts';
import type { WallCheck } from './walls/blocked.ts';

/** A call that waits its turn in a lane. A script runs in the lane's script host, and a page tool in the CDP worker. */
export type Call = ScriptCall | PageCall;

export interface ScriptCall extends Pick<PageCall, 'tab' | 'timeoutSeconds'> {
  kind: 'script';
  tool: 'script';
  source: string;
  operationTimeoutSeconds: number;
  checkWall: boolean;
  /** The folder against which relative paths resolve. */
  folder: string;
  traits: CallTraits;
  policy: CallPolicy;
}

export type ScriptOutcome = { json: string; logs: string[] } | { fault: Fault; where: string | null; logs: string[] };

export type CallOutcome = ScriptOutcome | PageOutcome;

/** What happened in the tab while the call ran. */
export interface PostCallReport extends WallCheck {
  downloads: string[];
  dialog?: OpenDialog;
  /** What Pillion did to the lane's tabs without being asked. */
  notices: string[];
}

export interface CallResult<Outcome = CallOutcome> {
  tab: TabId;
  outcome: Outcome;
  postCall: PostCallReport;
  handoff?: Ending;
}

/** A call that has reached its turn. `id` counts the lane's calls, and `since` is in epoch milliseconds. */
export interface StartedCall {
  id: number;
  call: Call;
  since: number;
}

/** A step of `act` has ended. With a `fault`, it failed or was stopped for the person's approval. */
export interface StepDone {
  type: 'step.done';
  lane: LaneId;
  index: number;
  step: Step;
  fault?: Fault;
}

/** What a lane emits about its calls. These events hold arguments and page content, so they must never be logged. */
export type CallEvent = { lane: LaneId } & (
  | ({ type: 'call.started' } & StartedCall)
  | StepDone
  | ({ type: 'call.finished'; result?: CallResult; fault?: Fault } & StartedCall)
);
