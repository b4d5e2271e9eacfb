import type { Fault } from './fault.ts';
import type { Ending } from './handoff.ts';
import type { PageCall, PageOutcome } from './page/request.ts';
import type { OpenDialog, TabId } from './tabs.ts';
import type { WallCheck } from './walls/blocked.ts';

/** A page tool's call: the kind that waits its turn in a lane. */
export type Call = ScriptCall | PageCall;

export interface ScriptCall {
  tool: 'script';
  tab?: string;
  source: string;
  timeoutSeconds: number;
  operationTimeoutSeconds: number;
  checkWall: boolean;
  /** What relative paths resolve against. */
  folder: string;
}

export type ScriptOutcome = { json: string; logs: string[] } | { fault: Fault; where: string | null; logs: string[] };

export type Outcome = ScriptOutcome | PageOutcome;

/** What became of the tab while the call ran. */
export interface PostCallReport extends WallCheck {
  downloads: string[];
  dialog?: OpenDialog;
  /** What Pillion did to the lane's tabs on its own account. */
  notices: string[];
}

export interface CallResult<Of = Outcome> {
  tab: TabId;
  outcome: Of;
  postCall: PostCallReport;
  handoff?: Ending;
}
