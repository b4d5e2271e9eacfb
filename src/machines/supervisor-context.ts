import type { ActorRefFrom } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import { MAIN_BROWSER, type Source, unknownBrowser } from '../core/browser/source.ts';
import type { Channel } from '../core/channel.ts';
import { type Fault, fault } from '../core/fault.ts';
import { whyUnenforceable } from '../core/guards/enforceable.ts';
import { tenantLaneLimit } from '../core/guards/tenancy.ts';
import type { ViewerLink } from '../core/handoff.ts';
import type { SupervisorStatus } from '../core/overview.ts';
import type { Reply } from '../core/reply.ts';
import type { Variables } from '../core/settings.ts';
import type { Registry } from '../core/stored/registry.ts';
import { type LaneId, ORPHAN } from '../core/tabs.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from '../core/viewer/screen.ts';
import type { BrowserNotice } from './browser.ts';
import type { laneMachine } from './lane.ts';
import type { LaneEvent, LaneInput, LaneNotice } from './lane-context.ts';
import type { Spent } from './restarts.ts';

export interface SupervisorInput {
  /** Every browser by its name, the main one first. */
  sources: ReadonlyMap<string, Source>;
  chromeFlags: string[];
  maxLanes: number;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** Everything stops after this long without a lane or a claim on the screen. 0 means never. */
  idleStopMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

/** What an earlier supervisor left. */
export interface Inheritance extends Pick<Registry, 'lanes' | 'ended'> {
  survivors?: { display: DisplayFacts; chrome: ChromeFacts };
  /** The reason to give for an unknown lane, if the records were lost. */
  whyUnknown?: string;
}

export type NewLane = Pick<LaneInput, 'lane' | 'label' | 'browser' | 'rules' | 'past'> & { isolated?: boolean };

export interface SupervisorContext extends SupervisorInput {
  lanes: ReadonlyMap<LaneId, ActorRefFrom<typeof laneMachine>>;
  /** Why the most recent lanes ended. A hosted server gives that reason only to the tenant that owned the lane. */
  ended: ReadonlyMap<LaneId, { why: string; owner?: string }>;
  /** Who claims the screen: lanes, and `PERSON`. */
  claims: string[];
  personLink?: ViewerLink;
  /** The `pillion show` commands that wait for the person's window. */
  showing: Reply<ViewerLink>[];
  /** The browser is locked from this time on, in epoch milliseconds. It is in the future during `pillion unlock 10`. */
  lockedFrom?: number;
  spent: ReadonlyMap<string, Spent>;
  /** While stopping: the browsers that have not stopped yet. */
  lingering: string[];
  whyUnknown?: string;
  /** Why everything stopped. */
  why?: string;
}

type OpenLane = { type: 'lane.open'; reply: Reply<LaneId> } & Omit<NewLane, 'past'>;

export type SupervisorEvent =
  | BrowserNotice
  | LaneNotice
  | OpenLane
  | { type: 'status'; tenant?: string; reply: Reply<SupervisorStatus & { wedged: number }> }
  | { type: 'screen.open'; request: ScreenRequest; reply: Reply<Channel<ScreenUpdate, ScreenCommand>> }
  | { type: 'browser.need'; browser: string; reply: Reply<DisplayFacts> }
  | { type: 'browser.probe'; browser: string; reply: Reply<boolean> }
  | { type: 'browser.stable' | 'chrome.closed'; browser: string }
  | ({ type: 'inherit' } & Inheritance)
  | { type: 'clock.jumped' }
  | { type: 'lock.changed'; lockedFrom?: number }
  /** A client has a desktop, on which later handoffs can open their windows. */
  | { type: 'desktop.found'; desktop: Variables }
  | { type: 'retire' }
  | { type: `xstate.error.actor.${string}`; actorId: string; error: unknown }
  | { type: 'lane.send'; lane: string; event: LaneEvent }
  | { type: 'lane.hide'; lane: string; tenant?: string; reply: Reply<{ onScreen: boolean; claims: number }> }
  | { type: 'person.show'; reply: Reply<ViewerLink> }
  | { type: 'person.watch'; reply: Reply<ViewerLink> }
  | { type: 'person.hide'; force: boolean; reply: Reply<void> }
  | { type: 'person.done' }
  | { type: 'stop'; force: boolean; why: string; reply: Reply<void> };

/** The id of a browser's actor. It is cast because XState types a child by its id, and all browsers have one type. */
export const actorOf = (browser: string) => (browser === MAIN_BROWSER ? 'browser' : `browser:${browser}`) as 'browser';

export const laneContext = ({ lanes }: SupervisorContext, lane: LaneId) => lanes.get(lane)?.getSnapshot().context;
export const agentLanes = ({ lanes }: SupervisorContext) => [...lanes.keys()].filter((lane) => lane !== ORPHAN);

/** The tenant that opened a lane, even if the lane has ended. */
export function ownerOf(context: SupervisorContext, lane: LaneId): string | undefined {
  return laneContext(context, lane)?.rules.tenant?.id ?? context.ended.get(lane)?.owner;
}

/** The snapshots of one tenant's lanes, or of all lanes. */
export function lanesOf({ lanes }: SupervisorContext, tenant?: string) {
  const all = [...lanes.values()].map((actor) => actor.getSnapshot());
  return tenant ? all.filter(({ context }) => context.rules.tenant?.id === tenant) : all;
}

/** One tenant's claims on the screen, or all claims. */
export function claimsOf(context: SupervisorContext, tenant?: string): string[] {
  return tenant ? context.claims.filter((holder) => ownerOf(context, holder) === tenant) : context.claims;
}

/** Why a lane cannot be opened, if it cannot. */
export function openRefusal(context: SupervisorContext, { browser, rules }: OpenLane): Fault | undefined {
  const { sources, chromeFlags, maxLanes } = context;
  const source = sources.get(browser);
  if (!source) return unknownBrowser(browser, [...sources.keys()]);
  const next = 'end one of yours with destroyLane, wait for one to expire, or raise PILLION_MAX_LANES';
  return (
    whyUnenforceable(rules, source, chromeFlags) ??
    (rules.tenant && tenantLaneLimit(rules.tenant, lanesOf(context, rules.tenant.id).length)) ??
    (agentLanes(context).length < maxLanes ? undefined : fault('LANE_LIMIT', `all ${maxLanes} lanes are open`, next))
  );
}
