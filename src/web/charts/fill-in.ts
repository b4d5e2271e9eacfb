import { browserMachine } from '../../machines/browser.ts';
import { confirmationMachine } from '../../machines/confirmation.ts';
import { handoffMachine } from '../../machines/handoff.ts';
import { laneMachine } from '../../machines/lane.ts';
import { supervisorMachine } from '../../machines/supervisor.ts';
import { draw } from './draw.ts';

export const MACHINES = [confirmationMachine, handoffMachine, laneMachine, browserMachine, supervisorMachine];

/** Replaces each `<!-- chart NAME WIDTH -->` in a page with that machine's chart. */
export async function fillInCharts(page: string): Promise<string> {
  let filled = page;
  for (const [mark, name, room] of page.matchAll(/<!-- chart (\w+) (\d+) -->/g)) {
    const machine = MACHINES.find(({ id }) => id === name);
    if (!machine) throw new Error(`a page asks for the chart of "${name}", and no machine has that id`);
    const chart = await draw(machine, Number(room));
    filled = filled.replace(mark, () => chart);
  }
  return filled;
}
