import type { System } from '../actors/system.ts';
import { type Fault, PillionError } from '../core/fault.ts';
import { type CallPolicy, type CallRequest, judgeCall, lockRefusal } from '../core/guards/call-policy.ts';
import type { Rules } from '../core/guards/rules.ts';

interface Caller {
  system: System;
  rules: Rules;
  signal: AbortSignal;
}

/** Every tool's call passes here. It runs only if the verdict allows, and is stopped if the lock closes on it. */
export async function authorize<Value>(
  tool: string,
  args: CallRequest['args'],
  { system, rules, signal }: Caller,
  run: (policy: CallPolicy, signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const named = args.lane !== undefined && { lane: system.rulesOf(args.lane), owner: system.ownerOf(args.lane) };
  const asking = { tool, args, client: rules, ...named };
  const judged = judgeCall({ ...asking, locked: system.lock.closed });
  if ('refusal' in judged) throw new PillionError(judged.refusal);

  const stop = new AbortController();
  let stoppedFor: Fault | undefined;
  const onLock = () => {
    stoppedFor = lockRefusal(asking, judged.policy);
    if (stoppedFor) stop.abort();
  };
  system.lock.on('closed', onLock);
  try {
    return await run(judged.policy, AbortSignal.any([signal, stop.signal]));
  } catch (error) {
    throw stoppedFor ? new PillionError(stoppedFor) : error;
  } finally {
    system.lock.off('closed', onLock);
  }
}
