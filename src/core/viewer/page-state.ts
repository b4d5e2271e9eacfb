import type { ConfirmationRequest } from '../guards/confirmation.ts';
import type { HandoffOutcome } from '../handoff.ts';
import type { PageUpdate, ScreenKind } from './screen.ts';

/** A lane as the charts show it. `key` replaces its id, which would let the reader act in the lane. */
export interface ChartedLane {
  key: number;
  label?: string;
  states: string[];
}

/** What a viewer or the control room is told about the machines. */
export interface PageState {
  kind: 'handoff' | 'claim' | 'watch';
  /** The active states of the supervisor and the browser. */
  states: string[];
  /** In a handoff, only its own lane. */
  lanes: ChartedLane[];
  reason?: string;
  /** What Done would allow. */
  confirmation?: ConfirmationRequest;
  screen?: ScreenKind;
  /** Why the link has ended. It is set in the last state that a page gets. */
  over?: HandoffOutcome | 'hidden' | 'stopped';
}

/** What the server sends as text. A binary message is a JPEG frame of the screencast. */
export type ViewerUpdate =
  ({ type: 'state' } & PageState) | { type: 'clock'; leftMs: number } | { type: 'pong' } | PageUpdate;
