import { once } from 'node:events';
import type { Paths } from '../../actors/paths.ts';
import { load } from '../../actors/records/stored-files.ts';
import { faultOf } from '../../core/fault.ts';
import type { Status } from '../../core/relay/greeting.ts';
import { count, quote } from '../../core/text.ts';
import { withTimeout } from '../../core/time.ts';
import { leftovers } from '../leftovers.ts';
import { askSupervisor } from '../reach.ts';
import { type Finding, ok, problem, problemFrom, warning } from './finding.ts';

const ANSWER_MS = 10_000;

/** Reports what is running for the state folder, without starting anything. */
export async function checkSupervisor(paths: Paths, signal: AbortSignal): Promise<Finding[]> {
  const asking = askSupervisor({ verb: 'status' }, paths).then(
    (status) => (status ? running(status) : stopped(paths)),
    (error) => problemFrom('supervisor', error),
  );
  const finding = await withTimeout(ANSWER_MS, Promise.race([asking, once(signal, 'abort').then(() => undefined)]));
  const fix = `look in ${paths.log('supervisor')}, then end the process that listens on ${paths.socket}`;
  return [finding ?? problem('supervisor', `running, but silent for ${ANSWER_MS / 1000} s`, fix)];
}

function running({ supervisor, browser, display, lanes, pids }: Status): Finding {
  const facts = `browser ${browser}, display ${display}, ${count(lanes.length, 'lane')}`;
  return ok('supervisor', `${supervisor} (pid ${pids.supervisor}): ${facts}. New settings wait for \`pillion stop\``);
}

function stopped(paths: Paths): Finding {
  try {
    const stranded = Object.entries(leftovers(paths)).flatMap(([name, pid]) => (pid ? `${name} (pid ${pid})` : []));
    if (stranded.length > 0) {
      const what = `not running, but one that was killed left its ${stranded.join(' and ')}`;
      return warning('supervisor', what, 'the next client goes on with them, and `pillion stop` ends them');
    }
    const last = load(paths, 'last-stop.json');
    const lastStop = last ? `. Last stop: ${quote(last.why)}, ${last.at}` : '';
    return ok('supervisor', `not running; a client starts it${lastStop}`);
  } catch (error) {
    // `checkState` reads the same files, and has already named the fix.
    return warning('supervisor', `not running, and ${faultOf(error).what}`, 'mend the state folder, as above');
  }
}
