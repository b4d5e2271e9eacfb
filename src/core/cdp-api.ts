import type { DisplayKind } from './browser/facts.ts';
import type { Source } from './browser/source.ts';
import type { PostCallReport, StepDone } from './call.ts';
import type { Fault } from './fault.ts';
import type { ConfirmationNews, Decision } from './guards/confirmation.ts';
import type { LanePolicy, LaneResources } from './lane-policy.ts';
import type { LoginKey } from './logins/login-file.ts';
import type { PageCall, PageOutcome } from './page/request.ts';
import type { Secret } from './secrets/secret.ts';
import type { LaneId, TabId, TabInfo } from './tabs.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from './viewer/screen.ts';

// The contract between the supervisor's thread (actors/cdp.ts) and the CDP worker (workers/cdp/main.ts).

export interface CdpSettings {
  endpoint: string;
  /** The browser's name. */
  browser: string;
  source: Source;
  /** On a hosted server: what each tenant's saved logins are encrypted with. */
  loginKeys: LoginKey[];
  /** Every lane's policy, which the worker enforces before it attaches to any page. */
  lanes: LanePolicy[];
  /** The highest tab number so far. Tab ids are never reused. */
  lastTab: BigInt64Array;
  downloads: string;
  /** The folder that holds this browser's downloads until they are complete. */
  incoming: string;
  /** The socket to which script threads connect for their lane's view of the browser. */
  viewSocket: string;
  maxTabs: number;
  /** How much each hosted key's folder may hold. */
  keyMegabytes: number;
  /** Chrome's `--host-resolver-rules`, which the proxy of a network policy has to apply in Chrome's place. */
  hostRules: string;
  /** How long Chrome may take to accept the connection. */
  connectMs: number;
  headless: boolean;
  display?: DisplayKind;
  /** The socket for `swaymsg`, if the display is sway. */
  swaySocket?: string;
  screen: { width: number; height: number };
}

export interface TabRequest {
  lane: LaneId;
  /** `undefined` opens a new tab. */
  tab?: TabId;
}

export interface Inspection {
  lane: LaneId;
  tab: TabId;
  /** The number of the script that has just run. */
  run: number;
  checkWall: boolean;
  failed: boolean;
}

export interface ScriptAccess {
  tab: TabId;
  targetId: string;
  dialogOpen: boolean;
  /** The key with which a script thread connects, if the lane's view has no connection yet. */
  key?: string;
}

/** What the CDP worker does on request. Each takes one message there and one back. */
export interface CdpCommands {
  connect(settings: CdpSettings): void;
  /** This and `browserVersion` open a connection of their own, so they work without `connect`. */
  closeBrowser(endpoint: string): boolean;
  browserVersion(endpoint: string): string;
  listTabs(lane: LaneId): TabInfo[];
  openTab(lane: LaneId): TabId;
  closeTabs(tabs: TabId[]): void;
  endLane(lane: LaneId): void;
  /** Brings a tab in front of the others, for the person. */
  presentTab(request: TabRequest): TabId;
  /**
   * On the `desktop` display: raises Chrome's real window, until `lowerWindow` is given the same token.
   * It gives false, and raises nothing, during another link's turn.
   */
  raiseWindow(request: TabRequest & { token: string }): boolean;
  lowerWindow(token: string): void;
  /** Whether the person has lately moved or typed in some viewer. */
  viewerInUse(none: null): boolean;
  /** Describes what has changed in the tab since it was presented. */
  personChanges(lane: LaneId): string | undefined;
  /** Releases or fails a request that needed the person's yes. */
  decide(verdict: { lane: LaneId; id: string; decision: Decision }): void;
  /** Says what became of the lane's requests that needed a yes, and whether another is held. */
  takeDecisions(lane: LaneId): { lines: string[]; holding: boolean };
  runPageTool(request: TabRequest & { call: PageCall; secrets: Secret[] }): PageOutcome;
  /** Stops what an aborted page tool had started, and says what was stopped or is still going on. */
  stopPageTool(request: { tab: TabId; tool: string; personHasTab: boolean }): string[];
  prepareScript(request: TabRequest): ScriptAccess;
  /** Disconnects the lane's script from the browser. With `freeTabs`, also stops what it had started in them. */
  cutOffScript(request: { lane: LaneId; freeTabs: boolean }): void;
  inspectTab(request: Inspection): PostCallReport;
  /** Lets the lane's tabs be throttled like any background tab, and says whether scripts have left routes or the like. */
  rest(lane: LaneId): { customised: boolean };
  /** Counts the tabs that do not answer, in these lanes or in all. */
  countWedged(lanes: LaneId[] | undefined): number;
  /** Saves changed cookies. It always waits for an answer from Chrome, so it also serves as a ping. */
  flushCookies(nothing: null): void;
  /** Has Chrome encrypt the profile's cookies afresh. */
  rewriteCookies(nothing: null): void;
}

/** What the CDP worker goes on doing until the channel closes. `up` goes to the supervisor's thread. */
export interface CdpStreams {
  wall: { params: { lane: LaneId; tab: TabId }; up: { gone: boolean }; down: never };
  userActivation: { params: { lane: LaneId }; up: 'used'; down: never };
  screencast: { params: ScreenRequest; up: ScreenUpdate; down: ScreenCommand };
}

export type CdpEvent =
  | { type: 'tab.opened'; lane: LaneId; tab: TabId; targetId: string; popup: boolean; total: number; surplus: number }
  | { type: 'tab.closed'; lane: LaneId; tab: TabId }
  /** A new connection has not found these tabs. */
  | { type: 'tabs.lost'; lane: LaneId; tabs: TabId[] }
  | { type: 'dialog.changed'; lane: LaneId; tab: TabId; open: boolean }
  | { type: 'resources.changed'; lane: LaneId; resources: Partial<LaneResources> }
  | StepDone
  | ({ lane: LaneId } & ConfirmationNews)
  /** The last result of `prepareScript` for the lane may be out of date. */
  | { type: 'access.changed'; lane: LaneId }
  | { type: 'downloaded'; bytes: number }
  /** A one-time code is about to be typed, so replies must mask it. */
  | { type: 'code.typed'; code: Secret }
  | { type: 'connected' | 'disconnected' };

export type CdpParams<Name extends keyof CdpCommands> = Parameters<CdpCommands[Name]>[0];
export type CdpResult<Name extends keyof CdpCommands> = ReturnType<CdpCommands[Name]>;

/** The messages to the worker that get no answer. */
export type CdpNotification =
  /** The signal of the command with this id has aborted. */
  | { abort: number }
  /** A lane's policy has changed. Without a policy, the lane has ended. */
  | { lane: LaneId; policy?: LanePolicy };

export type FromCdpWorker = { id: number; result: unknown } | { id: number; fault: Fault } | { event: CdpEvent };
