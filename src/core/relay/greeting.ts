import * as z from 'zod';
import { type Fault, fault } from '../fault.ts';
import { rules } from '../guards/rules-schema.ts';
import { parseJson } from '../json-line.ts';
import type { Build } from './build.ts';

const variables = z.record(z.string(), z.string());

const common = {
  /** The version of this greeting's format. */
  pillion: z.literal(1),
  version: z.string(),
  builtAt: z.number(),
  /** The caller's PILLION_ variables. */
  settings: variables,
  /** What a window needs to reach the caller's desktop. Empty if there is none. */
  desktop: variables,
};

/** The first line on every connection to the supervisor. */
const greeting = z.discriminatedUnion('verb', [
  // This one is strict, because a field that is not understood could be a restriction on the client.
  z.strictObject({
    ...common,
    verb: z.literal('serve'),
    folder: z.string(),
    files: z.array(z.string()),
    /** The tools that this client may call. */
    listed: z.array(z.string()),
    rules,
  }),
  z.object({ ...common, verb: z.enum(['show', 'watch', 'status', 'lock']) }),
  z.object({ ...common, verb: z.enum(['hide', 'stop']), force: z.boolean() }),
]);

export const MAX_GREETING_BYTES = 256_000;

/** Every later greeting must keep these fields, because they are how a running supervisor learns to give way. */
const relayBuild = z.object({ verb: z.literal('serve'), version: z.string(), builtAt: z.number() });

/** The build of the relay that sent a greeting, even if the rest of the greeting cannot be understood. */
export function readRelayBuild(line: Buffer): Build | undefined {
  return parseJson(relayBuild, line.toString());
}

export function readGreeting(line: Buffer): Greeting | Fault {
  if (line.length > MAX_GREETING_BYTES) {
    const what = `the greeting is larger than ${MAX_GREETING_BYTES / 1000} kB`;
    return fault('SUPERVISOR_FAILED', what, 'shorten the PILLION_ variables and --files');
  }
  const what = 'the running supervisor cannot read this greeting';
  return parseJson(greeting, line.toString()) ?? fault('SUPERVISOR_FAILED', what, 'run `pillion stop`, then try again');
}

export type Greeting = z.infer<typeof greeting>;
export type ServeGreeting = Extract<Greeting, { verb: 'serve' }>;

/** The supervisor's one-line answer. After a `serve` is welcomed, the connection carries MCP. */
export type Welcome<Value> = { value: Value } | { fault: Fault };

export interface OpenedViewer {
  url: string;
  /** Whether a window was opened on the person's desktop. */
  opened: boolean;
  /** The open handoffs whose links were withheld from their agents. `url` is then that of the first. */
  waiting?: { url: string; what: string }[];
}

export interface Status {
  supervisor: string;
  browser: string;
  display: string;
  displayWhy: string;
  presenter: string;
  onScreen: boolean;
  claims: number;
  tabs: number;
  lanes: { lane: string; label?: string; tabs: number; handoff: string; states: string[] }[];
  states: string[];
  warnings: string[];
  pids: { supervisor: number | null; chrome: number | null; display: number | null };
}

export interface Answers {
  serve: null;
  show: OpenedViewer;
  watch: OpenedViewer;
  status: Status;
  hide: null;
  lock: null;
  stop: { pid: number };
}
