import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../../scripts/bundling.mjs';
import { installDependencies } from '../../scripts/setup-dependencies.mjs';
import { startSite } from '../../test/support/site.js';
import { chartOf } from './chart.mjs';
import { figureOf } from './figure.mjs';
import { pages } from './pages.mjs';
import { lineOf, tableOf } from './table.mjs';
import { TARGETS } from './targets.mjs';

const METRICS = [...new Set(TARGETS.map(({ metric }) => metric))];
const USAGE = 'npm run bench -- peers [--only METRIC,...] [--rounds N] [--out FOLDER]';

/** Measures Pillion beside its peers, and returns the exit code. */
export async function comparePeers(args) {
  let options;
  try {
    options = optionsOf(args);
    if (process.platform !== 'linux') throw new Error('the peers are measured through /proc, which needs Linux');
    installDependencies(import.meta.dirname);
  } catch (error) {
    console.error(`bench: ${error.message}\nusage: ${USAGE}`);
    return 2;
  }
  // These need what was just installed.
  const [{ measure }, { describeSetting }] = await Promise.all([import('./measure.mjs'), import('./setting.mjs')]);
  const setting = await describeSetting();
  const site = await startSite(pages);
  let figures;
  let misses = 0;
  for (const metric of options.metrics) {
    const targets = TARGETS.filter((target) => target.metric === metric);
    const servers = [
      ...new Set(targets.flatMap(({ ours, peers, floored }) => [ours, ...peers, ...(floored ? ['floor'] : [])])),
    ];
    const load = Number(os.loadavg()[0].toFixed(1));
    const series = await measure(metric, servers, site, options.rounds);
    const fresh = targets.map((target) => ({ ...figureOf(target, series), load }));
    if (series.floor?.error) console.log(`  The floor of ${metric} failed: ${series.floor.error}`);
    for (const figure of fresh) console.log(lineOf(figure));
    misses += fresh.filter(({ met }) => !met).length;
    figures = save(options.out, setting, fresh);
  }
  site.close();
  console.log(`\n${tableOf(figures)}\n\nWrote peers.json and images/peers.svg in ${options.out}.`);
  console.log(misses ? `${misses} missed.` : 'Every target is met.');
  return misses ? 1 : 0;
}

function optionsOf(args) {
  const text = { type: 'string' };
  const { only, rounds, out } = parseArgs({ args, options: { only: text, rounds: text, out: text } }).values;
  if (rounds !== undefined && !/^[1-9]\d*$/.test(rounds)) throw new Error('--rounds needs a whole number above 0');
  const metrics = (only?.split(',') ?? METRICS).flatMap((wanted) => {
    const family = METRICS.filter((name) => `${name}-`.startsWith(`${wanted.trim()}-`));
    if (family.length === 0) throw new Error(`there is no metric "${wanted}" -- use ${METRICS.join(', ')}`);
    return family;
  });
  return { metrics: new Set(metrics), rounds: rounds && Number(rounds), out: path.resolve(root, out ?? 'docs') };
}

/** Earlier figures stay beside the fresh ones, unless they come from another machine or other versions. */
function save(folder, setting, fresh) {
  const [file, chart] = ['peers.json', 'images/peers.svg'].map((name) => path.join(folder, name));
  const before = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  const known = [...fresh, ...(JSON.stringify(before.setting) === JSON.stringify(setting) ? before.figures : [])];
  const figures = TARGETS.flatMap(
    ({ metric, unit }) => known.find((figure) => figure.metric === metric && figure.unit === unit) ?? [],
  );
  fs.mkdirSync(path.dirname(chart), { recursive: true });
  fs.writeFileSync(file, `${JSON.stringify({ version: 1, setting, figures }, undefined, 2)}\n`);
  fs.writeFileSync(chart, chartOf(figures));
  return figures;
}
