import { childrenOf, memoryOf } from './proc.mjs';
import { median } from './timing.mjs';

const CLIENTS = 5;
const MOST_MB = 50;

const both = ({ pss, rss }) => `${pss.toFixed(1)} MB PSS, ${rss.toFixed(1)} MB RSS`;

/** What one more connected client adds: its relay, and whatever the supervisor grows by. */
export async function clientMemory(fixture) {
  await (await fixture.connect()).openLane();
  const { supervisor } = (await fixture.status()).pids;
  const shared = memoryOf(supervisor);
  const host = childrenOf(supervisor).find(({ command }) => command.includes('script-host'));
  const scripting = memoryOf(host.pid);

  const costs = [];
  while (costs.length < CLIENTS) {
    const before = memoryOf(supervisor).rss;
    const agent = await fixture.connect();
    await agent.client.listTools();
    await agent.call('openLane', {});
    // RSS is used, because the supervisor's PSS falls whenever another Node starts. A fall counts as no growth.
    const growth = Math.max(0, memoryOf(supervisor).rss - before);
    const { pss, rss } = memoryOf(agent.pid);
    costs.push({ pss: pss + growth, rss: rss + growth });
  }

  const cost = { pss: median(costs.map(({ pss }) => pss)), rss: median(costs.map(({ rss }) => rss)) };
  return [
    { name: 'one more client', value: both(cost), target: `at most ${MOST_MB} MB PSS`, met: cost.pss <= MOST_MB },
    { name: 'the supervisor, which all share', value: both(shared) },
    { name: 'the script host of a lane that runs scripts', value: both(scripting) },
  ];
}
