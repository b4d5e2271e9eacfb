import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paths } from '../actors/paths.ts';
import { ignoreCodes, logError } from '../core/fault.ts';
import type { Build } from '../core/relay/build.ts';

// A supervisor that gives way to a newer build disconnects all its clients at once. Clients of the old build could then
// start another old supervisor first, so the file `run/successor` names the build that is to start next.

/** How long the file holds other builds back: enough for the running calls to end and for a supervisor to start. */
const TURN_MS = 15_000;

const successorFile = ({ run }: Paths) => path.join(run, 'successor');
const nameOf = ({ version, builtAt }: Build) => `${version} ${builtAt}`;

export function nameSuccessor(paths: Paths, build: Build): void {
  try {
    fs.writeFileSync(successorFile(paths), nameOf(build));
  } catch (error) {
    // Without the file, as on a full disk, the first supervisor to start wins.
    logError(error);
  }
}

export function forgetSuccessor(paths: Paths): void {
  fs.rmSync(successorFile(paths), { force: true });
}

/** Waits while it is another build's turn. Returns whether that one has started. */
export async function yieldToSuccessor(paths: Paths, own: Build): Promise<boolean> {
  for (let waited = false; ; waited = true) {
    const successor = await readSuccessor(successorFile(paths)).catch(ignoreCodes('ENOENT'));
    if (!successor) return waited;
    if (successor.name === nameOf(own) || Math.abs(Date.now() - successor.at) > TURN_MS) return false;
    await sleep(50);
  }
}

async function readSuccessor(file: string) {
  return { name: await fs.promises.readFile(file, 'utf8'), at: fs.statSync(file).mtimeMs };
}
