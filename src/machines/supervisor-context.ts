import type { ActorRefFrom } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import type { ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import type { Registry } from '../core/stored/registry.ts';
import type { LaneId } from '../core/tabs.ts';
import type { BrowserNotice } from './browser.ts';
import type { laneMachine } from './lane.ts';
import type { LaneEvent, LaneInput, LaneNotice } from './lane-context.ts';
import type { Spent } from './restarts.ts';

export interface Policy {
  /** The names of the browsers beside the main one. */
  backends: string[];
  maxLanes: number;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** 0 is never. */
  idleStopMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

/** What an earlier supervisor left. */
export interface Inheritance extends Pick<Registry, 'lanes' | 'ended'> {
  survivors?: { display: DisplayFacts; chrome: ChromeFacts };
  /** The browsers that Pillion did not start. Their tabs may still be there. */
  borrowed?: string[];
  /** Why a lane is unknown, if records were lost. */
  whyUnknown?: string;
}

export type NewLane = Pick<LaneInput, 'lane' | 'label' | 'browser' | 'jar' | 'rules' | 'past'>;

export interface SupervisorContext extends Policy {
  lanes: ReadonlyMap<LaneId, ActorRefFrom<typeof laneMachine>>;
  /** Why the most recent lanes ended. */
  ended: ReadonlyMap<LaneId, string>;
  /** Who claims the screen: lanes, and `PERSON`. */
  claims: string[];
  personLink?: ViewerLink;
  showing: Reply<ViewerLink>[];
  spent: ReadonlyMap<string, Spent>;
  /** While stopping: the browsers that have not stopped yet. */
  lingering: string[];
  whyUnknown?: string;
  /** Why everything stopped. */
  why?: string;
}

export interface Screen {
  onScreen: boolean;
  claims: number;
}

export type SupervisorEvent =
  | BrowserNotice
  | LaneNotice
  | { type: 'browser.need'; browser: string; reply: Reply<DisplayFacts> }
  | { type: 'browser.stable'; browser: string }
  | ({ type: 'inherit' } & Inheritance)
  | { type: 'clock.jumped' }
  | { type: 'retire' }
  | { type: `xstate.error.actor.${string}`; actorId: string; error: unknown }
  | ({ type: 'lane.open'; reply: Reply<LaneId> } & NewLane)
  | { type: 'lane.send'; lane: string; event: LaneEvent }
  | { type: 'lane.hide'; lane: string; reply: Reply<Screen> }
  | { type: 'person.show'; reply: Reply<ViewerLink> }
  | { type: 'person.hide'; force: boolean; reply: Reply<void> }
  | { type: 'person.done' }
  | { type: 'stop'; force: boolean; why: string; reply: Reply<void> };
