import { Ledger } from '../actors/ledger.ts';
import type { Paths } from '../actors/paths.ts';
import { isRunning } from '../actors/processes.ts';

/** The pids of what is still running from the folder's last supervisor. */
export function leftovers(paths: Paths): { chrome: number | null; display: number | null } {
  const { chrome, display } = new Ledger(paths).read();
  return { chrome: chrome && isRunning(chrome) ? chrome.pid : null, display: display.find(isRunning)?.pid ?? null };
}
