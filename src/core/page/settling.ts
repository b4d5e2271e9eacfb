/**
 * How long a document is watched after a step. `brief` looks only for immediate changes, `usual` also waits for an
 * animation frame unless only text changed, and `drawn` always waits for one.
 */
export type Pace = 'brief' | 'usual' | 'drawn';

/** What a document has done since a step began. */
export interface Calm {
  /** False if the document was still loading, changing or animating when the time ran out. */
  calm: boolean;
  /** The document's text or elements changed. */
  changed: boolean;
  /** The document has begun to show a spinner, "Loading…" or the like. */
  busy: boolean;
  /** How many timers the page set, and how many downloads it started. */
  timers: number;
  downloads: number;
}
