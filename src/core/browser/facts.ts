export const DISPLAY_KINDS = ['sway', 'xvnc', 'desktop', 'headless'] as const;
export type DisplayKind = (typeof DISPLAY_KINDS)[number];

/** All that describes a running display, as plain JSON. */
export interface DisplayFacts {
  kind: DisplayKind;
  /** Why this one was chosen. */
  why: string;
  pid?: number;
  /** The X display, such as `:90`, and the file that admits a program to it. */
  x11?: { display: string; authority: string };
  /** The paths of sway's sockets: the one for windows, and the one for `swaymsg`. */
  wayland?: { display: string; control: string };
  /** The unix socket that speaks RFB. */
  vncSocket?: string;
}

export interface ChromeFacts {
  /** Unknown for a browser that Pillion did not start. */
  pid?: number;
  /** The browser's WebSocket address. */
  endpoint: string;
}
