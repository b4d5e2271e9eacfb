import fs from 'node:fs';
import path from 'node:path';
import type { Paths } from '../paths.ts';
import { groupLeaders, identify, type OwnProcess } from './processes.ts';

/**
 * The programs that a supervisor of this folder started, found without any record: each leads a group,
 * and has its own log as its error output. Only Linux tells this.
 */
export function straysOf(paths: Paths): (OwnProcess & { name: string })[] {
  return groupLeaders().flatMap((pid) => {
    const output = outputOf(pid);
    const name = path.basename(output, '.log');
    return output === paths.log(name) && name !== 'supervisor' ? { ...identify(pid), name } : [];
  });
}

function outputOf(pid: number): string {
  try {
    return fs.readlinkSync(`/proc/${pid}/fd/2`).replace(/ \(deleted\)$/, '');
  } catch {
    return '';
  }
}
