import type { Fault } from '../fault.ts';
import type { CallPolicy } from '../guards/call-policy.ts';
import type { ConfirmationRequest } from '../guards/confirmation.ts';
import type { Step } from '../steps/definitions.ts';
import type { OpenDialog } from '../tabs.ts';

/** Console levels, the most severe first. */
export const LEVELS = ['error', 'warning', 'info', 'debug'] as const;
export type Level = (typeof LEVELS)[number];

export const TRAFFIC_TYPES = [
  'document',
  'fetch',
  'xhr',
  'script',
  'stylesheet',
  'image',
  'font',
  'media',
  'websocket',
  'other',
  'failed',
] as const;

export interface TrafficFilter {
  match?: string;
  type?: (typeof TRAFFIC_TYPES)[number];
}

/** The arguments of each tool that runs in the CDP worker, less `lane` and `tab`. */
export interface PageArguments {
  navigate: { url: string; query?: string };
  observe: {
    mode: 'page' | 'viewport' | 'changes';
    query?: string;
    ref?: string;
    offset?: number;
    includeHidden?: boolean;
    saveTo?: string;
  };
  act: { steps: Step[]; query?: string };
  read: {
    format: 'markdown' | 'text' | 'html';
    ref?: string;
    selector?: string;
    query?: string;
    offset?: number;
    saveTo?: string;
  };
  screenshot: { ref?: string; fullPage?: boolean; marks?: boolean; format: 'jpeg' | 'png' | 'pdf'; saveTo?: string };
  evaluate: { expression: string; ref?: string };
  traffic: TrafficFilter & { request?: string; clear?: boolean; saveTo?: string };
  console: { level?: Level; clear?: boolean };
  /** `enabled` is whether Pillion offers WebMCP to pages. */
  pageTools: { name?: string; input?: object; enabled: boolean };
  storage: {
    do: 'cookies' | 'setCookies' | 'save' | 'load';
    url?: string;
    cookies?: Record<string, unknown>[];
    path?: string;
  };
}

export type PageTool = keyof PageArguments;

export interface PageCall<Tool extends PageTool = PageTool> {
  tool: Tool;
  args: PageArguments[Tool];
  tab?: string;
  timeoutSeconds: number;
  /** Where files may be read and written. Relative paths start at the first. */
  folders: string[];
  policy: CallPolicy;
}

/** What a page tool gives. The supervisor adds its own lines to the head. */
export interface PageOutcome {
  /** A failure's line comes first in the reply, and the rest follows it. */
  fault?: Fault;
  /** What the call stopped to ask the person. */
  asked?: ConfirmationRequest;
  head: string[];
  /** All that follows the head, starting with `page` or `changes` for a report. */
  body?: string;
  image?: { data: string; mimeType: string };
  /** For a tool that answers in JSON: the value of `returned`, and what a head would have said. */
  json?: string;
  dialog?: OpenDialog;
  notices?: string[];
}
