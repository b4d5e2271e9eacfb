import fs from 'node:fs';
import { execa } from 'execa';
import { built, type Paths, prepareFolders } from '../actors/paths.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { Welcome } from '../core/relay/greeting.ts';
import { within } from '../core/within.ts';
import { ownBuild } from './own-build.ts';
import { ownSettings } from './own-settings.ts';
import { yieldToSuccessor } from './succession.ts';

const START_MS = 30_000;
const MAX_LOG_BYTES = 1_000_000;

/** Starts a supervisor that outlives this process, and waits until it, or one that beat it to the folder, listens. */
export async function startSupervisor(paths: Paths): Promise<void> {
  prepareFolders(paths);
  if (await yieldToSuccessor(paths, ownBuild)) return;
  const file = paths.log('supervisor');
  const log = fs.openSync(
    file,
    (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES ? 'w' : 'a',
    0o600,
  );
  const subprocess = execa(process.execPath, [built('supervisor.js')], {
    // execa's types admit only the first few descriptors, though it takes any.
    stdio: ['ignore', log as 1, log as 2],
    env: { ...ownSettings(), PILLION_STATE: paths.state },
    // Its starter's folder may be deleted while it runs.
    cwd: paths.state,
    ipc: true,
    detached: true,
    cleanup: false,
    reject: false,
  });
  fs.closeSync(log);
  const word = (await within(START_MS, subprocess.getOneMessage()).catch(() => undefined)) as Welcome<null> | undefined;
  if (subprocess.connected) subprocess.disconnect();
  subprocess.unref();
  if (!word) throw new PillionError(fault('SUPERVISOR_FAILED', 'the supervisor did not start', `look in ${file}`));
  if ('fault' in word) throw new PillionError(word.fault);
}
