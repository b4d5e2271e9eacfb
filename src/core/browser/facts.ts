export const DISPLAY_KINDS = ['sway', 'xvnc', 'desktop', 'headless'] as const;
export type DisplayKind = (typeof DISPLAY_KINDS)[number];

/** Describes a running display in plain JSON, which is saved so that a later supervisor can adopt the display. */
export interface DisplayFacts {
  kind: DisplayKind;
  /** Why this kind of display was chosen. */
  why: string;
  pid?: number;
  /** The X display, such as `:90`, and its Xauthority file. */
  x11?: { display: string; authority: string };
  /** The paths of sway's sockets: the Wayland socket, and the IPC socket for `swaymsg`. */
  wayland?: { display: string; control: string };
  /** The unix socket of the VNC server. */
  vncSocket?: string;
}

export interface ChromeFacts {
  /** The pid is unknown for a browser that Pillion did not start. */
  pid?: number;
  /** The browser's WebSocket address. */
  endpoint: string;
}
