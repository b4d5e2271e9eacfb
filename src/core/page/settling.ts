/**
 * How closely a document is watched after a step: only for what is plain at once, for a frame unless the change was
 * mere text, or for a frame in any case.
 */
export type Pace = 'brief' | 'usual' | 'drawn';

/** What a document has done since a step began. */
export interface Calm {
  /** False if it was still loading, changing or moving when the time ran out. */
  calm: boolean;
  /** Its text or elements changed. */
  changed: boolean;
  /** It has begun to show a spinner, "Loading…" or the like. */
  busy: boolean;
  /** How many timers it set, and how many downloads it asked for. */
  timers: number;
  downloads: number;
}
