import type { Fault } from '../core/fault.ts';
import type { ConfirmationRequest } from '../core/guards/confirmation.ts';
import type { ContextOptions } from '../core/guards/rules.ts';
import type { Ending, HandoffReport, Until, ViewerEvent, ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import type { LaneId, TabId } from '../core/tabs.ts';

/** What the agent asked for. */
export interface HandoffOptions {
  /** `undefined` opens a new tab. */
  tab?: TabId;
  reason?: string;
  until: Until;
  notifyHuman?: boolean;
  /** The person sees the lane's own tabs, and never the whole browser. */
  guarded?: boolean;
  /** Whoever holds the link can approve things, so no agent may. */
  withheld?: boolean;
}

/** A call that waits for the handoff to end. */
export interface Wait {
  waitMs: number;
  reply: Reply<HandoffReport>;
}

/** A call has stopped for the person's yes. */
export interface Confirm {
  type: 'confirm';
  tab: TabId;
  confirmation: ConfirmationRequest;
}

export type HandoffEvent =
  | ({ type: 'show' } & HandoffOptions & Wait)
  | Confirm
  | { type: 'wait.over' | 'wait.cancelled'; reply: unknown }
  | { type: 'wall'; gone: boolean }
  | { type: 'screen.ready' }
  | { type: 'screen.dead'; cause: Fault }
  | { type: 'quiet' }
  | { type: 'withdraw' }
  | { type: 'tabs.closed' }
  | { type: 'resume' }
  | ViewerEvent;

/** What the handoff tells its lane. */
export type HandoffNotice =
  | { type: 'handoff.shown' }
  | { type: 'handoff.tab'; tab: TabId }
  | { type: 'handoff.taken' }
  /** `unreported` is the ending, if no waiting call could be told of it. */
  | { type: 'handoff.ended'; unreported?: Ending; confirmation?: ConfirmationRequest };

export interface HandoffInput {
  lane: LaneId;
  label?: string;
  jar?: ContextOptions;
  timeoutMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

export interface HandoffContext extends HandoffInput, HandoffOptions {
  /** What `done` approves. */
  confirmation?: ConfirmationRequest;
  link?: ViewerLink;
  /** When the quiet clock runs out, in epoch ms. */
  endsAt?: number;
  viewers: number;
  /** The last measurement: a wall was there, and has stayed gone. */
  wallGone: boolean;
  waits: Wait[];
  ending?: Ending;
}
