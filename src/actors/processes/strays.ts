import path from 'node:path';
import { platform } from '../../platform/index.ts';
import type { Paths } from '../paths.ts';
import { identify, type OwnProcess } from './processes.ts';

/**
 * Finds the programs that a supervisor of this state folder started, without using processes.json. Each leads a
 * process group, and writes its stderr to a log in that folder.
 */
export function straysOf(paths: Paths): (OwnProcess & { name: string })[] {
  return (platform.listProcesses?.() ?? []).flatMap(({ pid, group }) => {
    const log = (pid === group && platform.stderrFileOf?.(pid)) || '';
    const name = path.basename(log, '.log');
    return log === paths.log(name) && name !== 'supervisor' ? { ...identify(pid), name } : [];
  });
}
