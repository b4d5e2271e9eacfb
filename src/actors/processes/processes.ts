import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { awakeNow } from '../../core/awake.ts';

const DEATH_MS = 3000;

/** A process that Pillion started. A pid alone may since have gone to another program. */
export interface OwnProcess {
  pid: number;
  born: string;
}

export function identify(pid: number): OwnProcess {
  return { pid, born: birthOf(pid) ?? '' };
}

export function isRunning({ pid, born }: OwnProcess): boolean {
  return birthOf(pid) === born;
}

/** Whether the process ended within `ms`. One that is not our child gives no event, so this asks. */
export function endsWithin(ms: number, own: OwnProcess): Promise<boolean> {
  return becomesTrue(ms, () => !isRunning(own));
}

/** Asks the process and its group to end, then kills them, then waits for the death. */
export async function endProcess(own: OwnProcess, graceMs = 3000): Promise<void> {
  if (!isRunning(own)) return;
  signalGroup(own.pid, 'SIGTERM');
  if (await endsWithin(graceMs, own)) return;
  signalGroup(own.pid, 'SIGKILL');
  await endsWithin(DEATH_MS, own);
}

/** Sends SIGINT to the process alone, so that its helpers can finish their work. Returns whether it was there. */
export function interrupt(own: OwnProcess): boolean {
  try {
    return isRunning(own) && process.kill(own.pid, 'SIGINT');
  } catch {
    return false;
  }
}

/** For a process started detached, which leads a group. Returns whether any member was there. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    return false;
  }
}

/** Whether any process of the group still runs. The dead may wait seconds to be reaped, and a signal counts them. */
export function groupRuns(leader: number): boolean {
  if (!signalGroup(leader, 0)) return false;
  if (process.platform !== 'linux') return true;
  return everyPid().some((pid) => groupOf(pid) === leader);
}

export function groupLeaders(): number[] {
  return process.platform === 'linux' ? everyPid().filter((pid) => groupOf(pid) === pid) : [];
}

export function commandOf(pid: number): string {
  if (process.platform !== 'linux') return outputOf('ps', ['-o', 'args=', '-p', String(pid)]) ?? '';
  return procFile(pid, 'cmdline') ?? '';
}

export async function becomesTrue(ms: number, condition: () => boolean): Promise<boolean> {
  const deadline = awakeNow() + ms;
  while (!condition()) {
    if (awakeNow() > deadline) return false;
    await sleep(10);
  }
  return true;
}

function everyPid(): number[] {
  return fs.readdirSync('/proc').map(Number).filter(Boolean);
}

function groupOf(pid: number): number | undefined {
  const stat = statOf(pid);
  return stat && stat[0] !== 'Z' ? Number(stat[2]) : undefined;
}

/** The fields of /proc/PID/stat from the third on: the second, the name, may hold anything. */
function statOf(pid: number): string[] | undefined {
  const stat = procFile(pid, 'stat');
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function procFile(pid: number, name: string): string | undefined {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return undefined;
  }
}

function birthOf(pid: number): string | undefined {
  if (process.platform === 'linux') {
    const stat = statOf(pid);
    if (!stat || stat[0] === 'Z') return undefined;
    return `${fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}:${stat[19]}`;
  }
  return process.platform === 'win32'
    ? outputOf('powershell', ['-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.Ticks`])
    : outputOf('ps', ['-o', 'lstart=', '-p', String(pid)], { ...process.env, LC_ALL: 'C', TZ: 'UTC' });
}

function outputOf(program: string, args: string[], env = process.env): string | undefined {
  return spawnSync(program, args, { env, encoding: 'utf8', windowsHide: true }).stdout?.trim() || undefined;
}
