export interface DisplayFacts {
  kind: 'xvnc' | 'headless';
  /** Why this one was chosen. */
  why: string;
  pid?: number;
  /** The X display, such as `:90`, and the file that admits a program to it. */
  x11?: { display: string; authority: string };
  /** The unix socket that speaks RFB. */
  vncSocket?: string;
}

export interface ChromeFacts {
  pid: number;
  /** The browser's WebSocket address. */
  endpoint: string;
}
