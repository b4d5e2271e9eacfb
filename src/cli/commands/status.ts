import { pathsOf } from '../../actors/paths.ts';
import type { Status } from '../../core/relay/greeting.ts';
import { count, quote } from '../../core/text.ts';
import type { Flags } from '../command.ts';
import { leftoverLanes, leftovers } from '../leftovers.ts';
import { askSupervisor } from '../reach.ts';

export async function run({ json }: Flags): Promise<undefined> {
  const running = await askSupervisor({ verb: 'status' });
  if (running) return void console.log(json ? JSON.stringify(running) : describe(running));

  const paths = pathsOf();
  const pids = { supervisor: null, ...leftovers(paths) };
  const lanes = leftoverLanes(paths).map(({ lane, label, tabs }) => {
    return { lane, label, tabs: pids.chrome ? tabs.length : 0, handoff: 'hidden', states: [] };
  });
  const browser = pids.chrome ? 'unsupervised' : 'stopped';
  const tabs = lanes.reduce((sum, { tabs }) => sum + tabs, 0);
  const status = { supervisor: 'stopped', browser, onScreen: false, claims: 0, tabs, lanes, states: [], pids };
  const left = [
    pids.chrome && `Chrome (pid ${pids.chrome})`,
    pids.display && `the display (pid ${pids.display})`,
    lanes.length > 0 && count(lanes.length, 'lane'),
  ].filter(Boolean);
  const more = ` It left ${left.join(', ')}: the next client goes on with them, and \`pillion stop\` ends them.`;
  console.log(json ? JSON.stringify(status) : `Pillion is not running.${left.length > 0 ? more : ''}`);
}

function describe(status: Status): string {
  const { supervisor, browser, display, displayWhy, presenter, onScreen, claims, tabs, lanes, pids, warnings } = status;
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
    ...(warnings ?? []).map((warning) => `warning     ${warning}`),
  ].join('\n');
}
