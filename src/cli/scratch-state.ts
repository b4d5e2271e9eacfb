import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Paths, pathsOf } from '../actors/paths.ts';
import { codedError, messageOf } from '../core/fault.ts';

/** Creates a temporary state folder. */
export function makeScratchState(purpose: string): Paths {
  try {
    return pathsOf(fs.mkdtempSync(path.join(os.tmpdir(), `pillion-${purpose}-`)));
  } catch (cause) {
    const what = `no temporary folder can be made: ${messageOf(cause)}`;
    throw codedError('STATE_UNUSABLE', what, 'set TMPDIR to a folder that you can write', { cause });
  }
}

export function removeScratchState({ state, run }: Paths): void {
  // The run folder is outside the state folder when that one's path is too long for a socket.
  for (const folder of [run, state]) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
