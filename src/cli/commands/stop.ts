import { pathsOf } from '../../actors/paths.ts';
import { endsWithin, identify } from '../../actors/processes/processes.ts';
import { codedError } from '../../core/fault.ts';
import type { Flags } from '../command.ts';
import { leftoverLanes, leftovers } from '../leftovers.ts';
import { askSupervisor, greetOrStart } from '../reach.ts';

const STOP_MS = 60_000;

export async function run({ force }: Flags): Promise<undefined> {
  const paths = pathsOf();
  const request = { verb: 'stop', force: force === true } as const;
  let answer = await askSupervisor(request);
  // Only a supervisor can close what a killed one left behind, so one is started for that.
  if (!answer && (Object.values(leftovers(paths)).some(Boolean) || leftoverLanes(paths).length > 0)) {
    const { value, socket } = await greetOrStart(request);
    socket.destroy();
    answer = value;
  }
  if (!answer) return void console.log('Pillion is not running.');
  if (!(await endsWithin(STOP_MS, identify(answer.pid)))) {
    const what = `the supervisor (pid ${answer.pid}) is still stopping after ${STOP_MS / 1000} s`;
    throw codedError('DEADLINE', what, `look in ${paths.log('supervisor')}`);
  }
  console.log('Pillion has stopped. Logins are kept.');
}
