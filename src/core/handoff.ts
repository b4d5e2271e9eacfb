import type { Confirmation } from './guards/confirmation.ts';

export type Until = 'closed' | 'unblocked';
export const OUTCOMES = ['done', 'cancelled', 'closed', 'unblocked', 'timeout', 'withdrawn'] as const;
export type HandoffOutcome = (typeof OUTCOMES)[number];
/** Why a handoff is `closed` though its viewer is not, or `withdrawn` though nobody took it back. */
export const CAUSES = ['tabClosed', 'browserLost', 'restarted'] as const;
export type EndingCause = (typeof CAUSES)[number];
export type PresenterKind = 'local' | 'web' | 'none';

export interface Ending {
  outcome: HandoffOutcome;
  cause?: EndingCause;
  note?: string;
}

/** The address of the viewer for one handoff, or for the person's own `pillion show`. */
export interface ViewerLink {
  token: string;
  url: string;
  presenter: PresenterKind;
}

export interface HandoffReport extends Partial<Ending> {
  state: 'shown' | 'awaitingClose' | 'rehidden';
  /** The tab of an open handoff, which later calls do not change. */
  tab?: string;
  link?: ViewerLink;
  /** The link can approve requests, so the agent must not be given it. */
  withheld?: boolean;
  confirmation?: Confirmation;
  /** What became of each request, once a handoff that asked about some has ended, and whether another is held. */
  decisions?: { lines: string[]; holding: boolean };
  /** What the person changed in the tab, once the handoff has ended. */
  changes?: string;
  notified?: Notified;
}

/** The events that a viewer sends to its handoff. */
export type ViewerEvent =
  | { type: 'viewer.connected' }
  | { type: 'viewer.input' }
  /** The note as it stands. `writing` says that the person is still typing it. */
  | { type: 'viewer.note'; note: string; writing: boolean }
  /** `closed` is false when the viewer only dropped off the network. */
  | { type: 'viewer.left'; closed: boolean }
  /** Allow and Deny name the `request` that was shown. `always` allows its address for the rest of the lane. */
  | { type: 'viewer.finished'; outcome: 'done' | 'cancelled'; note?: string; request?: string; always?: boolean };

/** The result of each kind of notification: `sent`, or a sentence that starts with `failed`. */
export interface Notified {
  desktop?: string;
  webhook?: string;
}

export interface HandoffNotification {
  /** The tenant that owns the lane, on a hosted server. */
  tenant?: string;
  label?: string;
  reason?: string;
  /** The origin of the tab. */
  site?: string;
  url: string;
}
