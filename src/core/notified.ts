/** What became of each way of calling the person: `sent`, or a sentence that starts with `failed`. */
export interface Notified {
  desktop?: string;
  webhook?: string;
}

/** What the person is told of a handoff. */
export interface HandoffNotification {
  /** Whose lane it is, on a hosted server. */
  tenant?: string;
  label?: string;
  reason?: string;
  /** The origin of the tab. */
  site?: string;
  url: string;
}
