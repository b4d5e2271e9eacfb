import type { Fault } from '../core/fault.ts';
import type { ConfirmationRequest } from '../core/guards/confirmation.ts';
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
  /** Whoever has the link can approve requests, so the agent must not be given it. */
  withheld?: boolean;
}

/** A call that waits for the handoff to end. */
export interface Wait {
  waitMs: number;
  reply: Reply<HandoffReport>;
}

export type HandoffEvent =
  | ({ type: 'show' } & HandoffOptions & Wait)
  /** A call has stopped because a request needs the person's approval. */
  | { type: 'confirm'; tab: TabId; confirmation: ConfirmationRequest }
  | { type: 'wait.over' | 'wait.cancelled'; reply: unknown }
  | { type: 'wall'; gone: boolean }
  | { type: 'screen.ready' }
  | { type: 'screen.dead'; cause: Fault }
  | { type: 'quiet' }
  | { type: 'withdraw' }
  | { type: 'tabs.closed' }
  /** The lane runs another call, so the last handoff's ending is no longer shown. */
  | { type: 'resume' }
  | ViewerEvent;

/** The events that a handoff sends to its lane. */
export type HandoffNotice =
  | { type: 'handoff.shown' }
  | { type: 'handoff.tab'; tab: TabId }
  | { type: 'handoff.taken' }
  /** `unreported` is the ending, if no call was waiting to report it. */
  | { type: 'handoff.ended'; unreported?: Ending; confirmation?: ConfirmationRequest };

export interface HandoffInput {
  lane: LaneId;
  label?: string;
  browser: string;
  tenant?: string;
  timeoutMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

/** An answer to waiting calls. Its effect adds what only the browser and the notifier know. */
export interface HandoffAnswer extends Pick<HandoffInput, 'lane' | 'browser'> {
  report: HandoffReport;
  replies: Reply<HandoffReport>[];
}

export interface HandoffContext extends HandoffInput, HandoffOptions {
  /** The request that the person approves by pressing Done. */
  confirmation?: ConfirmationRequest;
  link?: ViewerLink;
  /** When the handoff times out unless the person does something, in epoch milliseconds. */
  endsAt?: number;
  viewers: number;
  /** Whether the latest measurement found that the tab had a wall, and no longer has. */
  wallGone: boolean;
  waits: Wait[];
  ending?: Ending;
}
