import type { ConfirmationRequest } from '../guards/confirmation.ts';
import type { Outcome } from '../handoff.ts';
import type { PageUpdate, ScreenKind } from './screen.ts';

// The viewer's page imports this file, so it must stay free of zod.

export const MAX_NOTE = 2000;
export const MAX_TEXT = 20_000;
export const MAX_FILES = 20;
export const MAX_FILE_MB = 100;
/** The longest side of a screen, in the device's pixels. */
export const MAX_SIDE = 4096;
/** A key that every keyboard map has, and that neither Chrome nor pages use. */
export const MARKER_KEY = 'Pause';
/** A person's activity is reported at most this often. */
export const ACTIVITY_MS = 250;

/** A lane as the charts show it. Its id would let the reader act in it, so `key` stands in. */
export interface ChartedLane {
  key: number;
  label?: string;
  states: string[];
}

/** All that a page is told about the system. */
export interface Scene {
  kind: 'handoff' | 'claim' | 'watch';
  /** The active states of the supervisor and the browser. */
  states: string[];
  /** In a handoff, only its own lane. */
  lanes: ChartedLane[];
  reason?: string;
  /** What Done would allow. */
  confirmation?: ConfirmationRequest;
  screen?: ScreenKind;
  /** Set in the last scene that a page gets. */
  over?: Outcome | 'hidden' | 'stopped';
}

/** What the server sends as text. A binary message is a JPEG frame of the screencast. */
export type ViewerUpdate =
  ({ type: 'scene' } & Scene) | { type: 'clock'; leftMs: number } | { type: 'pong' } | PageUpdate;
