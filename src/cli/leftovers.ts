import type { Paths } from '../actors/paths.ts';
import { isRunning } from '../actors/processes/processes.ts';
import { unrecorded } from '../actors/records/process-registry.ts';
import { read } from '../actors/records/stored-files.ts';
import type { LaneRecord } from '../core/stored/registry.ts';
import { ORPHAN } from '../core/tabs.ts';

/** The pids of the Chrome and the display that the state folder's last supervisor left running. */
export function leftovers(paths: Paths): { chrome: number | null; display: number | null } {
  const recorded = read(paths, 'processes.json');
  const { chrome, display } = typeof recorded === 'object' ? recorded : unrecorded(paths);
  return { chrome: chrome && isRunning(chrome) ? chrome.pid : null, display: display.find(isRunning)?.pid ?? null };
}

/** The saved lanes that have not expired, which the next supervisor will restore. */
export function leftoverLanes(paths: Paths): LaneRecord[] {
  const recorded = read(paths, 'lanes.json');
  const lanes = typeof recorded === 'object' ? recorded.lanes : [];
  return lanes.filter(({ lane, deadline }) => lane !== ORPHAN && deadline > Date.now());
}
