import { pathsOf } from '../../actors/paths.ts';
import { endsWithin, identify } from '../../actors/processes/processes.ts';
import { fault, PillionError } from '../../core/fault.ts';
import { leftoverLanes, leftovers } from '../leftovers.ts';
import { reach, reachOrStart } from '../reach.ts';
import type { Flags } from '../verbs.ts';

const STOP_MS = 60_000;

export async function run({ force }: Flags): Promise<undefined> {
  const paths = pathsOf();
  const request = { verb: 'stop', force: force === true } as const;
  // What a killed supervisor left behind is for a new one to close.
  const stranded = () => Object.values(leftovers(paths)).some(Boolean) || leftoverLanes(paths).length > 0;
  const reached = (await reach(request)) ?? (stranded() ? await reachOrStart(request) : undefined);
  if (!reached) return void console.log('Pillion is not running.');
  reached.socket.destroy();
  if (!(await endsWithin(STOP_MS, identify(reached.value.pid)))) {
    const what = `the supervisor (pid ${reached.value.pid}) is still stopping after ${STOP_MS / 1000} s`;
    throw new PillionError(fault('DEADLINE', what, `look in ${paths.log('supervisor')}`));
  }
  console.log('Pillion has stopped. Logins are kept.');
}
