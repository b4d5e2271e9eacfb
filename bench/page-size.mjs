import { childrenOf, memoryOf } from './proc.mjs';
import { median, ms, ratio, sample } from './timing.mjs';

const SIZES = [5000, 50_000, 500_000];
/** Ten times the elements may cost this many times as much, and still count as in step. */
const IN_STEP = 15;

// Ten elements.
const row = (_, n) =>
  `<tr><td><a href="/o/${n}">Order ${n}</a><td>Lamp<td>Oslo<td>${n % 9}<td>$${n % 290}<td>Paid<td><button>Edit</button>`;

/** How the time of `observe`, and the memory of Pillion and Chrome, grow with a table. */
export async function pageSize(rig) {
  const agent = await rig.connect();
  const lane = await agent.call('openLane', {});
  const call = (name, args) => agent.call(name, { lane, ...args }, { timeout: 200_000 });
  await call('navigate', { url: rig.site.url() });
  const { pids } = await rig.status();
  const memory = () => treeOf(pids.supervisor).reduce((sum, pid) => sum + memoryOf(pid).pss, 0);
  const base = memory();

  const results = [];
  for (const size of SIZES) {
    rig.site.pages[`/${size}`] = `<table>${Array.from({ length: size / 10 }, row).join('')}</table>`;
    await call('script', {
      source: `await page.goto('${rig.site.url(`/${size}`)}', { timeout: 0 })`,
      timeoutSeconds: 150,
      checkWall: false,
    });
    const times = await sample(size < 500_000 ? 5 : 1, () => call('observe'));
    results.push({ size, time: median(times), memory: memory() - base });
  }
  return [
    ...results.map(({ size, time, memory }) => ({
      name: `observe, ${size} elements`,
      value: `${ms(time)}, ${memory.toFixed(0)} MB more`,
    })),
    ...results
      .slice(1)
      .map(({ size, time }, index) => ratio(`${size} elements / a tenth of them`, time, results[index].time, IN_STEP)),
  ];
}

function treeOf(pid) {
  return [pid, ...childrenOf(pid).flatMap((child) => treeOf(child.pid))];
}
