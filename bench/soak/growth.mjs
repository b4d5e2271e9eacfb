import { probe } from '../../test/support/faults.js';
import { descriptorsOf } from '../../test/support/processes.js';
import { memoryOf } from '../proc.mjs';

const MAX_GROWTH = 1.2;

/** What the supervisor holds, in its main thread and its CDP worker together. */
export async function resourcesOf(fixture) {
  const { supervisor } = (await fixture.status()).pids;
  const { main, worker } = await probe(fixture, 'measure');
  return {
    'heap, MB': Number(((main.heap + worker.heap) / 1e6).toFixed(1)),
    'resident memory, MB': Math.round(memoryOf(supervisor).rss),
    'handles and timers': main.handles + worker.handles,
    'open descriptors': descriptorsOf(supervisor).length,
    listeners: main.listeners + worker.listeners,
  };
}

/** Prints both, and returns what has grown too much. */
export function compare(early, late, say) {
  for (const name in early) say(`${name}: ${early[name]}, then ${late[name]}`);
  return Object.keys(early)
    .filter((name) => late[name] > early[name] * MAX_GROWTH)
    .map((name) => `grew by more than a fifth: ${name}`);
}
