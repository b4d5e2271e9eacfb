import type { TabId } from '../../../../core/tabs.ts';

export type Headers = Record<string, string>;

/** One request and what came of it, as Chrome told it: nothing here is redacted yet. Each hop of a redirect is one. */
export interface Exchange {
  id: number;
  tab: TabId;
  /** Chrome's resource type, in lower case. */
  type: string;
  method: string;
  url: string;
  /** In milliseconds since 1970. */
  at: number;
  /** Who made it, if the tab's own document did not. */
  from?: 'frame' | 'worker';
  headers: Headers;
  /** The headers as they crossed the network, cookies included. */
  wire: { sent?: Headers; received?: Headers };
  /** `true` if there is one, which only Chrome holds. */
  body?: string | true;
  response?: {
    status: number;
    statusText: string;
    headers: Headers;
    mimeType: string;
    protocol?: string;
    source?: 'cache' | 'service-worker';
    /** From the start to the headers. */
    waitMs: number;
  };
  redirect?: { url: string; id?: number };
  failure?: string;
  /** From the start to the end, once there is one. */
  ms?: number;
  /** What crossed the network. */
  bytes: number;
  /** The latest of a WebSocket or an event stream. */
  messages?: { count: number; latest: SocketMessage[] };
}

export interface SocketMessage {
  sent: boolean;
  at: number;
  /** Of a binary one, only the size is kept. */
  data: string | number;
}

/** A body's text, or why it is not given. */
export type Body = { text: string } | { missing: string };

export interface Bodies {
  request?: Body;
  response?: Body;
}

export function hasFailed({ failure, response }: Exchange): boolean {
  return failure !== undefined || (response?.status ?? 0) >= 400;
}
