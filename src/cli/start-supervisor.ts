import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { built, type Paths, prepareFolders } from '../actors/paths.ts';
import { codedError, PillionError } from '../core/fault.ts';
import type { Welcome } from '../core/relay/greeting.ts';
import { withTimeout } from '../core/time.ts';
import { ownBuild } from './own-build.ts';
import { ownSettings } from './own-settings.ts';
import { yieldToSuccessor } from './succession.ts';

const START_MS = 30_000;
const MAX_LOG_BYTES = 1_000_000;

/** Starts a supervisor that outlives this process, and waits until it, or one that started first, is listening. */
export async function startSupervisor(paths: Paths): Promise<void> {
  prepareFolders(paths);
  if (await yieldToSuccessor(paths, ownBuild)) return;
  const file = paths.log('supervisor');
  const isFull = (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
  const log = fs.openSync(file, isFull ? 'w' : 'a', 0o600);
  // execa is not used here, because loading it would double the relay's start-up time.
  const subprocess = spawn(process.execPath, [built('supervisor.js')], {
    stdio: ['ignore', log, log, 'ipc'],
    env: { ...process.env, ...ownSettings(), PILLION_STATE: paths.state },
    // This process's working folder may be deleted while the supervisor runs.
    cwd: paths.state,
    detached: true,
    windowsHide: true,
  });
  fs.closeSync(log);
  const reported = new Promise<Welcome<null> | undefined>((resolve) => {
    subprocess.once('message', resolve);
    for (const end of ['disconnect', 'error']) subprocess.on(end, () => resolve(undefined));
  });
  const report = await withTimeout(START_MS, reported);
  if (subprocess.connected) subprocess.disconnect();
  subprocess.unref();
  if (!report) throw codedError('SUPERVISOR_FAILED', 'the supervisor did not start', `look in ${file}`);
  if ('fault' in report) throw new PillionError(report.fault);
}
