import { fault, PillionError } from '../../core/fault.ts';
import type { Settings, Variables } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';
import { isRunning } from '../processes/processes.ts';
import { type Program, startProgram } from '../processes/program.ts';
import { locate } from './programs.ts';

export const START_MS = 10_000;

export interface Launch {
  paths: Paths;
  settings: Settings;
  signal: AbortSignal;
  /** Called for each program that the display cannot do without, before it is ready. */
  started(program: Program): void;
}

interface Part {
  name: string;
  args: string[];
  env: Variables;
  ready: RegExp;
}

/** Starts one of a display's programs, and waits until it says that it is ready. */
export async function startPart({ paths, signal, started }: Launch, { name, args, env, ready }: Part) {
  signal.throwIfAborted();
  const program = startProgram(locate(name) ?? name, args, { log: paths.log(name.toLowerCase()), env });
  started(program);
  const said = await program.says(ready, START_MS);
  if (!said) throw await failureOf(name, program);
  return { pid: program.pid, said };
}

export async function failureOf(name: string, program: Program): Promise<PillionError> {
  const how = isRunning(program) ? `did not get ready; it said ${program.lastWords()}` : await program.ended;
  return new PillionError(
    fault('DISPLAY_FAILED', `${name} ${how}`, 'run `pillion doctor`, or set PILLION_DISPLAY=headless'),
  );
}
