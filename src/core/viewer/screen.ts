import type { Confirmation } from '../guards/confirmation.ts';
import type { EndingCause, HandoffOutcome } from '../handoff.ts';
import type { LaneId, TabId } from '../tabs.ts';
import type { ViewerMessage } from './message.ts';
import type { OpenQuestion } from './question.ts';

/** With `window` the viewer has no picture: the person uses the real window on their desktop. */
export type ScreenKind = 'vnc' | 'screencast' | 'window';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A size in CSS pixels, and the device's pixels to each. */
export interface ScreenSize extends Size {
  scale: number;
}

export interface ScreenRequest {
  /** With `vnc`, the display supplies the picture and takes most of the input. */
  kind: ScreenKind;
  /** The lane whose tabs may be shown. Under `pillion show` there is none, and any tab may be. */
  lane?: LaneId;
  /** The first of these that is still open is shown. */
  wanted: TabId[];
  phone: boolean;
}

export interface ShownTabs {
  type: 'tabs';
  /** Missing when no tab is left, or when it cannot be told which one is in front. */
  shown?: { tab: TabId; site: string; url: string };
  tabs: { tab: TabId; title: string }[];
}

export type Hint =
  | { type: 'cursor'; cursor: string }
  /** `secret` says that the focused field takes a password. */
  | { type: 'editing'; inputMode: string; secret: boolean };

/** An update from the tab that is shown. */
export type TabUpdate =
  | Hint
  | { type: 'question'; question?: OpenQuestion }
  | { type: 'copied'; text: string }
  | { type: 'notice'; text: string };

/** An update from the worker that the server forwards to the viewer unchanged. */
export type PageUpdate =
  | ShownTabs
  | TabUpdate
  /** Where inserted text went. If no page took it, the viewer pastes it into Chrome's own field by VNC. */
  | { type: 'inserted'; where: 'inPage' | 'onClipboard' | 'notInPage' }
  /** Answers each `files` message. */
  | { type: 'filesGiven'; refusal?: string }
  /** While another lane's window may be in front, the viewer keeps its last picture and holds back input. */
  | { type: 'frozen'; frozen: boolean };

export type ScreenUpdate =
  | PageUpdate
  | { type: 'frame'; jpeg: Uint8Array }
  | { type: 'resize'; size: ScreenSize }
  | { type: 'notInPage'; text: string };
export type ScreenCommand =
  | Exclude<ViewerMessage, { type: 'finish' | 'note' | 'files' | 'away' | 'ping' | 'noPicture' }>
  | { type: 'files'; paths: string[]; at?: Point };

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
  confirmation?: Confirmation;
  screen?: ScreenKind;
  /** Why the link has ended. It is set in the last state that a page gets. */
  over?: HandoffOutcome | EndingCause | 'hidden' | 'stopped';
}

/** What the server sends as text. A binary message is a JPEG frame of the screencast. */
export type ViewerUpdate =
  ({ type: 'state' } & PageState) | { type: 'clock'; leftMs: number } | { type: 'pong' } | PageUpdate;
