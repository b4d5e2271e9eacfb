import type { System } from '../actors/system.ts';
import { type Fault, PillionError } from '../core/fault.ts';
import type { Rules } from '../core/guards/rules.ts';
import { type Asking, lockRefusal, type Terms, verdict } from '../core/guards/verdict.ts';

interface Caller {
  system: System;
  rules: Rules;
  signal: AbortSignal;
}

/** Every tool's call passes here. It runs only if the verdict allows, and is stopped if the lock closes on it. */
export async function throughDoor<Value>(
  tool: string,
  args: Asking['args'],
  { system, rules, signal }: Caller,
  run: (terms: Terms, signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const named = args.lane !== undefined && { lane: system.rulesOf(args.lane), owner: system.ownerOf(args.lane) };
  const asking = { tool, args, client: rules, ...named };
  const judged = verdict({ ...asking, locked: system.lock.closed });
  if ('refusal' in judged) throw new PillionError(judged.refusal);

  const stop = new AbortController();
  let stoppedFor: Fault | undefined;
  const onLock = () => {
    stoppedFor = lockRefusal(asking, judged.terms);
    if (stoppedFor) stop.abort();
  };
  system.lock.on('closed', onLock);
  try {
    return await run(judged.terms, AbortSignal.any([signal, stop.signal]));
  } catch (error) {
    throw stoppedFor ? new PillionError(stoppedFor) : error;
  } finally {
    system.lock.off('closed', onLock);
  }
}
