import type { DisplayKind } from './browser/facts.ts';
import type { Source } from './browser/source.ts';
import type { PostCallReport } from './call.ts';
import type { Fault } from './fault.ts';
import type { ConfirmationRequest } from './guards/confirmation.ts';
import type { ContextOptions } from './guards/rules.ts';
import type { PageCall, PageOutcome } from './page/request.ts';
import type { Secret } from './secrets/secret.ts';
import type { Step } from './steps/definitions.ts';
import type { LaneId, TabId, TabInfo } from './tabs.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from './viewer/screen.ts';

/** What an earlier worker knew of the lanes. */
export interface Held {
  /** The highest tab number used so far: ids are never reused. */
  lastTab: BigInt64Array;
  tabs: { tab: TabId; lane: LaneId; targetId: string }[];
  lanes: Record<LaneId, LaneHolds>;
}

/** A cookie jar as Chrome knows it. */
export interface ContextState {
  context: string;
  /** Where a fenced one looks for its proxy, for as long as it lasts. */
  ports?: [web: number, sockets: number];
}

export interface LaneHolds extends Partial<ContextState> {
  jar?: ContextOptions;
  /** No ref that the lane has been given is higher. */
  lastRef?: number;
}

export interface CdpSettings {
  endpoint: string;
  source: Source;
  downloads: string;
  /** Where this browser's downloads lie until they are whole. */
  incoming: string;
  /** Where script threads connect for their lane's view of the browser. */
  viewSocket: string;
  maxTabs: number;
  /** Chrome's `--host-resolver-rules`, which a fenced jar's proxy has to follow for it. */
  hostRules: string;
  held: Held;
  /** How long Chrome may take to answer at all. */
  patienceMs: number;
  headless: boolean;
  display?: DisplayKind;
  /** Where `swaymsg` is heard, under sway. */
  swaySocket?: string;
  screen: { width: number; height: number };
}

export interface TabRequest {
  lane: LaneId;
  /** With none, the lane uses the profile. */
  jar?: ContextOptions;
  /** `undefined` opens a new tab. */
  tab?: TabId;
}

export interface Inspection {
  lane: LaneId;
  tab: TabId;
  /** Numbers the script. */
  run: number;
  checkWall: boolean;
  failed: boolean;
}

export interface ScriptAccess {
  tab: TabId;
  targetId: string;
  dialogOpen: boolean;
  /** What a script thread must present, if the lane's view has no connection yet. */
  key?: string;
}

/** What the CDP worker does on request. Each takes one message there and one back. */
export interface CdpCommands {
  connect(settings: CdpSettings): void;
  /** Over a connection of its own, so that it works on a Chrome that this worker never drove. */
  closeBrowser(endpoint: string): boolean;
  /** The name and version that the browser at this address gives, also over a connection of its own. */
  browserVersion(endpoint: string): string;
  listTabs(lane: LaneId): TabInfo[];
  closeTabs(tabs: TabId[]): void;
  endLane(lane: LaneId): void;
  /** Brings a tab in front of the others, for the person. */
  presentTab(request: TabRequest): TabId;
  /** Under `desktop`: brings the real window forward for a link, until that link lowers it. */
  raiseWindow(request: { token: string; lane: LaneId; tab?: TabId }): void;
  lowerWindow(token: string): void;
  /** What is different in the tab since it was presented. */
  personChanges(lane: LaneId): string | undefined;
  /** Lets the lane do this once. */
  approve(request: Omit<TabRequest, 'tab'> & { confirmation: ConfirmationRequest }): void;
  openTab(request: Omit<TabRequest, 'tab'>): TabId;
  runPageTool(request: TabRequest & { call: PageCall; secrets: Secret[] }): PageOutcome;
  /** Stops recording the lane's requests and console, or starts again. */
  pauseCapture(request: { lane: LaneId; paused: boolean }): void;
  /** Gives up the lane's page tool, frees the tab `free` if it is stuck, and says what that took. */
  abortPageTool(request: { lane: LaneId; free?: TabId }): string[];
  prepareScript(request: TabRequest): ScriptAccess;
  /** Cuts the lane's script off from the browser, and may free what it left stuck. */
  cutOffScript(request: { lane: LaneId; freeTabs: boolean }): void;
  inspectTab(request: Inspection): PostCallReport;
  /** Lets the lane's tabs be throttled like any background tab, and says if scripts have left routes or the like. */
  rest(lane: LaneId): { customised: boolean };
  /** Among the tabs of these lanes, or of all. */
  countWedged(lanes: LaneId[] | undefined): number;
  /** Answers only when Chrome has, so it also shows that Chrome is alive. */
  flushCookies(nothing: null): void;
}

/** What the CDP worker goes on doing until the channel closes. `up` goes to the supervisor's thread. */
export interface CdpStreams {
  wall: { params: { lane: LaneId; tab: TabId }; up: { gone: boolean }; down: never };
  hands: { params: { lane: LaneId }; up: 'used'; down: never };
  screencast: { params: ScreenRequest; up: ScreenUpdate; down: ScreenCommand };
}

export type CdpEvent =
  | { type: 'tab.opened'; lane: LaneId; tab: TabId; targetId: string; popup: boolean; total: number; surplus: number }
  | { type: 'tab.closed'; lane: LaneId; tab: TabId }
  /** What `prepareScript` last said of the lane may no longer hold. */
  | { type: 'access.changed'; lane: LaneId }
  | { type: 'lane.holds'; lane: LaneId; holds: LaneHolds }
  /** A step of `act` has ended. With a `fault`, it failed or was held for the person's yes. */
  | { type: 'step.done'; lane: LaneId; index: number; step: Step; fault?: Fault }
  | { type: 'downloaded'; bytes: number }
  | { type: 'connected' | 'disconnected' };

export type CdpParams<Name extends keyof CdpCommands> = Parameters<CdpCommands[Name]>[0];
export type CdpResult<Name extends keyof CdpCommands> = ReturnType<CdpCommands[Name]>;

export type FromCdpWorker = { id: number; result: unknown } | { id: number; fault: Fault } | { news: CdpEvent };
