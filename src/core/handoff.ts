import type { ConfirmationRequest } from './guards/confirmation.ts';

export type Until = 'closed' | 'unblocked';
export const OUTCOMES = ['done', 'cancelled', 'closed', 'unblocked', 'timeout', 'withdrawn'] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type Presenter = 'local' | 'web' | 'none';

export interface Ending {
  outcome: Outcome;
  note?: string;
}

/** The way into the viewer for one handoff or claim. */
export interface ViewerLink {
  token: string;
  url: string;
  presenter: Presenter;
}

export interface HandoffReport extends Partial<Ending> {
  state: 'shown' | 'awaitingClose' | 'rehidden';
  /** The tab of an open handoff, which later calls do not change. */
  tab?: string;
  link?: ViewerLink;
  /** The link is for the person alone. */
  withheld?: boolean;
  confirmation?: ConfirmationRequest;
}

/** What a viewer tells its handoff. */
export type ViewerEvent =
  | { type: 'viewer.connected' }
  | { type: 'viewer.input' }
  /** `closed` is false when the viewer only dropped off the network. */
  | { type: 'viewer.left'; closed: boolean }
  | { type: 'viewer.finished'; outcome: 'done' | 'cancelled'; note?: string };
