import { pathsOf } from '../../actors/paths.ts';
import type { Status } from '../../core/greeting.ts';
import { count, quote } from '../../core/text.ts';
import { leftovers } from '../leftovers.ts';
import { reach } from '../reach.ts';
import type { Flags } from '../verbs.ts';

export async function run({ json }: Flags): Promise<undefined> {
  const reached = await reach({ verb: 'status' });
  reached?.socket.destroy();
  if (reached) return void console.log(json ? JSON.stringify(reached.value) : describe(reached.value));

  const pids = { supervisor: null, ...leftovers(pathsOf()) };
  const idle = {
    supervisor: 'stopped',
    browser: pids.chrome ? 'unsupervised' : 'stopped',
    onScreen: false,
    claims: 0,
    tabs: 0,
  };
  const stranded = pids.chrome || pids.display ? ' Its browser or display still is: `pillion stop` closes them.' : '';
  console.log(json ? JSON.stringify({ ...idle, lanes: [], states: [], pids }) : `Pillion is not running.${stranded}`);
}

function describe({
  supervisor,
  browser,
  display,
  displayWhy,
  presenter,
  onScreen,
  claims,
  tabs,
  lanes,
  pids,
}: Status): string {
  const pid = (pid: number | null) => (pid ? ` (pid ${pid})` : '');
  return [
    `supervisor  ${supervisor}${pid(pids.supervisor)}`,
    `browser     ${browser}${pid(pids.chrome)}, ${count(tabs, 'tab')}`,
    `display     ${display}${pid(pids.display)}: ${displayWhy}`,
    `screen      ${onScreen ? 'shown' : 'hidden'}, ${count(claims, 'claim')}, presenter ${presenter}`,
    ...lanes.map(({ lane, label, tabs, handoff, states }) => {
      const doing = states.includes('lane.open.calls.working') ? 'working' : 'idle';
      return `lane        ${lane}${label ? ` ${quote(label)}` : ''}: ${doing}, ${count(tabs, 'tab')}, handoff ${handoff}`;
    }),
  ].join('\n');
}
