import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paths } from '../actors/paths.ts';
import type { Build } from '../core/relay/build.ts';

// A supervisor that gives way to a newer build hangs up on all its clients at once. Those of the old build would start
// another old one before the newcomer had started its own, so a note in the folder tells them whose turn it is.

/** Long enough for the running calls to end, and for a start. */
const TURN_MS = 15_000;

const noteIn = ({ run }: Paths) => path.join(run, 'successor');
const nameOf = ({ version, builtAt }: Build) => `${version} ${builtAt}`;

export function nameSuccessor(paths: Paths, build: Build): void {
  try {
    fs.writeFileSync(noteIn(paths), nameOf(build));
  } catch {
    // On a full disk, the first to start wins.
  }
}

export function forgetSuccessor(paths: Paths): void {
  fs.rmSync(noteIn(paths), { force: true });
}

/** Waits while it is another build's turn. Returns whether that one has started. */
export async function yieldToSuccessor(paths: Paths, own: Build): Promise<boolean> {
  for (let waited = false; ; waited = true) {
    const note = await readNote(paths);
    if (!note) return waited;
    if (note.name === nameOf(own) || Math.abs(Date.now() - note.at) > TURN_MS) return false;
    await sleep(50);
  }
}

async function readNote(paths: Paths) {
  try {
    return { name: await fs.promises.readFile(noteIn(paths), 'utf8'), at: fs.statSync(noteIn(paths)).mtimeMs };
  } catch {
    return undefined;
  }
}
