import type { TabId } from '../../../../core/tabs.ts';

export type Headers = Record<string, string>;

/** A request and its response, not yet redacted. Each hop of a redirect is an exchange of its own. */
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
  /** The request's body, or `true` if it must be fetched from Chrome. */
  body?: string | true;
  response?: {
    status: number;
    statusText: string;
    headers: Headers;
    mimeType: string;
    protocol?: string;
    source?: 'cache' | 'service-worker';
    /** The time until the headers arrived. */
    waitMs: number;
  };
  redirect?: { url: string; id?: number };
  failure?: string;
  /** The total time, once it has ended. */
  ms?: number;
  /** The transferred size. */
  bytes: number;
  /** The messages of a WebSocket or an event stream. */
  messages?: { count: number; latest: SocketMessage[] };
}

export interface SocketMessage {
  sent: boolean;
  at: number;
  /** The text, or the size of a binary message. */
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
