import { childrenOf, memoryOf } from './proc.mjs';
import { median, ms, ratio, sample } from './timing.mjs';

const SIZES = [5000, 50_000, 500_000];
const PAST_THE_LIMIT = 610_000;
const TOOLS = ['observe', 'read'];
/** Growth counts as linear if ten times the elements cost at most this many times as much. */
const LINEAR = 15;
/** A refusal may take this share of the time of the largest page's answer. */
const QUICK = 0.1;

// Each row has ten elements.
const row = (_, n) =>
  `<tr><td><a href="/o/${n}">Order ${n}</a><td>Lamp<td>Oslo<td>${n % 9}<td>$${n % 290}<td>Paid<td><button>Edit</button>`;

/** How the time of `observe` and `read`, and the memory of Pillion and Chrome, grow with a table. */
export async function pageSize(fixture) {
  const agent = await fixture.connect();
  const lane = await agent.call('openLane', {});
  const call = (name, args) => agent.call(name, { lane, ...args }, { timeout: 200_000 });
  // A script can wait for as long as Chrome takes to lay the table out, which is not what is measured.
  const go = (path) =>
    call('script', {
      source: `await page.goto('${fixture.site.url(path)}', { timeout: 0 }); await page.evaluate('document.body.offsetHeight')`,
      timeoutSeconds: 150,
      checkWall: false,
    });
  const timesOf = async (count, use) => {
    const times = {};
    for (const tool of TOOLS) times[tool] = median(await sample(count, () => use(tool)));
    return times;
  };

  await go('/');
  await timesOf(3, call);
  const { pids } = await fixture.status();
  const memory = () => treeOf(pids.supervisor).reduce((sum, pid) => sum + memoryOf(pid).pss, 0);
  const base = memory();

  const results = [];
  for (const size of SIZES) {
    fixture.site.pages[`/${size}`] = `<table>${Array.from({ length: size / 10 }, row).join('')}</table>`;
    await go(`/${size}`);
    const loaded = memory() - base;
    results.push({ size, loaded, ...(await timesOf(size < 500_000 ? 5 : 1, call)), used: memory() - base });
  }

  const largest = results.at(-1);
  const more = `<div hidden>${'<i></i>'.repeat(PAST_THE_LIMIT - largest.size)}</div>`;
  await call('evaluate', { expression: `document.head.insertAdjacentHTML('beforeend', '${more}')` });
  const refusals = await timesOf(3, async (tool) => {
    const reply = await call(tool).catch(({ message }) => message);
    if (!reply.startsWith('[PAGE_TOO_LARGE]')) throw new Error(`${tool} was not refused: ${reply.slice(0, 200)}`);
  });

  return [
    ...results.map(({ size, observe, read, loaded, used }) => ({
      name: `${size} elements`,
      value: `observe ${ms(observe)}, read ${ms(read)}; ${mb(loaded)} more once loaded, ${mb(used)} after both`,
    })),
    ...results.slice(1).flatMap((result, index) => growth(result, results[index])),
    ...TOOLS.map((tool) =>
      ratio(`${tool}, a refusal / ${largest.size} elements`, refusals[tool], largest[tool], QUICK),
    ),
  ];
}

function growth(result, tenth) {
  const name = `${result.size} elements / a tenth of them`;
  const times = result.used / tenth.used;
  return [
    ...TOOLS.map((tool) => ratio(`${tool}, ${name}`, result[tool], tenth[tool], LINEAR)),
    { name: `memory, ${name}`, value: `${times.toFixed(2)}x`, target: `at most ${LINEAR}x`, met: times <= LINEAR },
  ];
}

function mb(value) {
  return `${value.toFixed(0)} MB`;
}

function treeOf(pid) {
  return [pid, ...childrenOf(pid).flatMap((child) => treeOf(child.pid))];
}
