import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { built, type Paths, prepareFolders } from '../actors/paths.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { Welcome } from '../core/relay/greeting.ts';
import { withTimeout } from '../core/with-timeout.ts';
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
  // Loading execa would take the relay as long again as its own start.
  const subprocess = spawn(process.execPath, [built('supervisor.js')], {
    stdio: ['ignore', log, log, 'ipc'],
    env: { ...process.env, ...ownSettings(), PILLION_STATE: paths.state },
    // Its starter's folder may be deleted while it runs.
    cwd: paths.state,
    detached: true,
    windowsHide: true,
  });
  fs.closeSync(log);
  const heard = new Promise<Welcome<null> | undefined>((resolve) => {
    subprocess.once('message', resolve);
    for (const end of ['disconnect', 'error']) subprocess.on(end, () => resolve(undefined));
  });
  const word = await withTimeout(START_MS, heard);
  if (subprocess.connected) subprocess.disconnect();
  subprocess.unref();
  if (!word) throw new PillionError(fault('SUPERVISOR_FAILED', 'the supervisor did not start', `look in ${file}`));
  if ('fault' in word) throw new PillionError(word.fault);
}
