import * as z from 'zod';
import type { ScriptEnding } from './ending.ts';

export interface ConnectTask {
  do: 'connect';
  socket: string;
  key: string;
  /** The folder in which Chrome saves downloads, and in which Playwright must look for them. */
  artifacts: string;
}

export interface RunTask {
  do: 'run';
  source: string;
  targetId: string;
  dialogOpen: boolean;
  /** The parameters of `SCRIPT_ENDED`, if the tab is to be checked for a wall after the script. */
  ending?: ScriptEnding;
  operationTimeoutMs: number;
  folder: string;
}

export type ScriptTask = ConnectTask | RunTask | { do: 'checkState' };

/** The host passes each task to its thread, except `peek`, which it answers with the script's current line and logs. */
export type HostRequest = { id: number; task: ScriptTask | { do: 'peek' } };

const failure = z.object({
  code: z.enum(['SCRIPT_INVALID', 'SCRIPT_RAISED', 'SCRIPT_RETURN_NOT_JSON', 'RESULT_TOO_LARGE', 'SCRIPT_CRASHED']),
  what: z.string(),
  line: z.number().optional(),
});

const taskResult = z.object({ json: z.string().default('null'), failure: failure.optional() });

/** Scripts run in the host's process, so the host's messages are validated like any untrusted input. */
export const hostAnswer = taskResult.extend({ id: z.number(), logs: z.array(z.string()), line: z.number() });

export type ScriptFailure = z.infer<typeof failure>;
export type TaskResult = z.input<typeof taskResult>;
export type HostAnswer = z.infer<typeof hostAnswer>;
