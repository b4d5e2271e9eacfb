import * as z from 'zod';

export interface ConnectTask {
  do: 'connect';
  socket: string;
  key: string;
  /** Where Chrome puts downloads, which is where Playwright must look for them. */
  artifacts: string;
}

/** Lets the wall check begin while the script's result is still on its way to the supervisor. */
export const SCRIPT_ENDED = 'Pillion.scriptEnded';
export type ScriptEnding = { tab: string; run: number };

export interface RunTask {
  do: 'run';
  source: string;
  targetId: string;
  dialogOpen: boolean;
  /** If the tab will be checked for a wall afterwards: what to tell the CDP worker the moment the script ends. */
  ending?: ScriptEnding;
  operationTimeoutMs: number;
  folder: string;
}

/** What a script thread does. */
export type ScriptTask = ConnectTask | RunTask | { do: 'checkState' };

/** What a script host does: pass a task to its thread, or tell how far that thread has come. */
export type HostRequest = { id: number; task: ScriptTask | { do: 'peek' } };

const failure = z.object({
  code: z.enum(['SCRIPT_INVALID', 'SCRIPT_RAISED', 'SCRIPT_RETURN_NOT_JSON', 'RESULT_TOO_LARGE', 'SCRIPT_CRASHED']),
  what: z.string(),
  line: z.number().optional(),
});

const taskResult = z.object({ json: z.string().default('null'), failure: failure.optional() });

/** A caller's code shares the host's process, so what the host sends is checked like any outside input. */
export const hostAnswer = taskResult.extend({ id: z.number(), logs: z.array(z.string()), line: z.number() });

export type ScriptFailure = z.infer<typeof failure>;
export type TaskResult = z.input<typeof taskResult>;
export type HostAnswer = z.infer<typeof hostAnswer>;
