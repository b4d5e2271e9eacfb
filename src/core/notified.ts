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
