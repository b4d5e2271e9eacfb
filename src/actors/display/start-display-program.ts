import { codedError, type PillionError } from '../../core/fault.ts';
import type { Settings, Variables } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';
import { isRunning } from '../processes/processes.ts';
import { type Program, startProgram } from '../processes/program.ts';
import { locate } from './programs.ts';

export const START_MS = 10_000;

export interface DisplayLaunch {
  paths: Paths;
  settings: Settings;
  signal: AbortSignal;
  /** Called as soon as each of the display's programs is spawned, so that even a failed start can be cleaned up. */
  started(program: Program): void;
}

interface DisplayProgram {
  name: string;
  args: string[];
  env: Variables;
  ready: RegExp;
}

/** Starts one of a display's programs, and waits until its output matches `ready`. */
export async function startDisplayProgram(
  { paths, signal, started }: DisplayLaunch,
  { name, args, env, ready }: DisplayProgram,
) {
  signal.throwIfAborted();
  const program = startProgram(locate(name) ?? name, args, { log: paths.log(name.toLowerCase()), env });
  started(program);
  const output = await program.waitForOutput(ready, START_MS);
  if (!output) throw await failureOf(name, program);
  return { pid: program.pid, output };
}

export async function failureOf(name: string, program: Program): Promise<PillionError> {
  const how = isRunning(program) ? `did not get ready; it said ${program.lastOutput()}` : await program.ended;
  const next = 'run `pillion doctor`, or set PILLION_DISPLAY=headless';
  return codedError('DISPLAY_FAILED', `${name} ${how}`, next);
}
