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
  /** With `vnc`, the display supplies the picture and takes the pointer. */
  kind: ScreenKind;
  /** The lane whose tabs may be shown. Under `pillion show` there is none, and any tab may be. */
  lane?: LaneId;
  /** The first of these that is still open is shown. */
  wanted: TabId[];
  phone: boolean;
  /** The person has asked for Chrome's whole window, so other lanes wait for as long as it is shown. */
  exclusive: boolean;
}

export interface ShownTabs {
  type: 'tabs';
  /** Missing when no tab is left, or when it cannot be told which one is in front. */
  shown?: { tab: TabId; site: string; url: string };
  /** `owner` says whose a tab is, under `pillion show`. */
  tabs: { tab: TabId; title: string; owner?: string }[];
}

/** The tabs as the worker knows them. A lane's id must not reach a viewer. */
export interface TabsOfLanes extends Omit<ShownTabs, 'tabs'> {
  tabs: { tab: TabId; title: string; lane?: LaneId }[];
}

export const NO_PRINTING = 'The page asked to print, which this view cannot do. The agent can save it as a PDF.';

export type Hint =
  | { type: 'cursor'; cursor: string }
  /** `secret` says that the focused field takes a password. */
  | { type: 'editing'; inputMode: string; secret: boolean };

/** What the frames that follow show. The viewer draws them only while that is what it names and has asked for. */
export interface PictureLabel {
  type: 'picture';
  site: string;
  /** The width that the viewer had last asked for when the frames were taken. */
  width?: number;
  /** How many of the viewer's pinches they show. */
  pinches: number;
}

/** An update from the tab that is shown. */
export type TabUpdate =
  | Hint
  | { type: 'question'; question?: OpenQuestion }
  | { type: 'copied'; text: string }
  | { type: 'notice'; text: string };

/** An update from the worker that the server forwards to the viewer unchanged. */
export type PageUpdate =
  | TabUpdate
  | PictureLabel
  /** Answers each `files` message. */
  | { type: 'filesGiven'; refusal?: string }
  /** The person's tab is in front on the display, and no other lane can put anything over it. */
  | { type: 'displayHeld' }
  /** Another lane or viewer needs Chrome, so the viewer should change to a screencast as soon as it can. */
  | { type: 'displayWanted' }
  | { type: 'focusMoved' }
  | { type: 'focusFound'; inPage: boolean }
  | { type: 'keysDelivered' };

export type ScreenUpdate =
  | PageUpdate
  | { type: 'frame'; jpeg: Uint8Array }
  | { type: 'resize'; size: ScreenSize }
  | TabsOfLanes
  /** The viewer cannot have the display, or must leave it at once. */
  | { type: 'displayLost' };
export type ScreenCommand =
  | Exclude<
      ViewerMessage,
      { type: 'finish' | 'note' | 'files' | 'away' | 'ping' | 'noPicture' | 'wholeWindow' | 'offerPaste' }
    >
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
  /** Whether the person has asked for Chrome's whole window. It is missing where there is nothing to ask for. */
  wholeWindow?: boolean;
  /** Why the link has ended. It is set in the last state that a page gets. */
  over?: HandoffOutcome | EndingCause | 'hidden' | 'stopped';
}

/** What the server sends as text. A binary message is a JPEG frame of the screencast. */
export type ViewerUpdate =
  | ({ type: 'state' } & PageState)
  | { type: 'clock'; leftMs: number }
  | { type: 'pong' }
  | ShownTabs
  /** Without `onClipboard`, the viewer has to put the text there by VNC. */
  | { type: 'pasteOffered'; onClipboard: boolean }
  | PageUpdate;
