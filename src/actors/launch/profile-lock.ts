import fs from 'node:fs';
import path from 'node:path';
import { fault, PillionError } from '../../core/fault.ts';
import { platform } from '../../platform/index.ts';
import type { Paths } from '../paths.ts';

/**
 * Chrome's own lock names a host and a pid. Left by a crash, it makes Chrome refuse to start if the host's name has
 * changed, and kill whichever browser has that pid now.
 */
export function clearStaleLock({ profile }: Paths): void {
  const lock = path.join(profile, 'SingletonLock');
  if (!fs.lstatSync(lock, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const pid = Number(fs.readlinkSync(lock).split('-').at(-1));
  if (platform.commandLineOf(pid).includes(`--user-data-dir=${profile}`)) {
    const what = `a browser that Pillion did not start (pid ${pid}) has its profile open`;
    throw new PillionError(fault('IN_USE', what, 'close that browser, and use `pillion show` to sign in'));
  }
  for (const name of ['SingletonLock', 'SingletonSocket', 'SingletonCookie'])
    fs.rmSync(path.join(profile, name), { force: true });
}
