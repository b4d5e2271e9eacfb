import { setTimeout as sleep } from 'node:timers/promises';
import { ignoreCodes } from '../../core/fault.ts';
import { awakeNow } from '../../core/time.ts';
import { platform } from '../../platform/index.ts';

const KILL_MS = 3000;

/** A process that Pillion started. Its start time is saved too, because the system reuses pids. */
export interface OwnProcess {
  pid: number;
  born: string;
}

export function identify(pid: number): OwnProcess {
  return { pid, born: platform.startTimeOf(pid) ?? '' };
}

export function isRunning({ pid, born }: OwnProcess): boolean {
  return platform.startTimeOf(pid) === born;
}

/** Whether the process ended within `ms`. It polls, because a process that is not our child gives no exit event. */
export function endsWithin(ms: number, own: OwnProcess): Promise<boolean> {
  return pollUntil(ms, () => !isRunning(own));
}

/** Sends SIGTERM to the process and its group, and SIGKILL after `graceMs`, and waits for the process to end. */
export async function endProcess(own: OwnProcess, graceMs = 3000): Promise<void> {
  if (!isRunning(own)) return;
  signalGroup(own.pid, 'SIGTERM');
  if (await endsWithin(graceMs, own)) return;
  signalGroup(own.pid, 'SIGKILL');
  await endsWithin(KILL_MS, own);
}

/** Sends SIGINT to the process alone, so that its children can finish their work. Returns whether it was running. */
export function interrupt(own: OwnProcess): boolean {
  return isRunning(own) && kill(own.pid, 'SIGINT');
}

/** Signals the group of a process that was started detached. Returns whether the group had any member. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  return kill(platform.groupPid(leader), signal);
}

/** Whether any process of the group still runs. A signal also reaches zombies, which may wait seconds to be reaped. */
export function groupRuns(leader: number): boolean {
  return signalGroup(leader, 0) && (platform.listProcesses?.().some(({ group }) => group === leader) ?? true);
}

/** Whether the condition became true within `ms`. */
export async function pollUntil(ms: number, condition: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = awakeNow() + ms;
  while (!(await condition())) {
    if (awakeNow() > deadline) return false;
    await sleep(10);
  }
  return true;
}

function kill(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    // macOS gives EPERM for a group that holds only zombies.
    return ignoreCodes('ESRCH', 'EPERM')(error) ?? false;
  }
}
