import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { PROBED } from '../../test/support/faults.js';
import { processesOf } from '../../test/support/processes.js';
import { Fixture } from '../fixture.mjs';
import { compare, resourcesOf } from './growth.mjs';
import { injectFaults, loginPage } from './inject-faults.mjs';
import { randomFrom } from './random.mjs';
import { CLIENTS, LANES, markedPage, Workload } from './workload.mjs';

const DEADLINE_MS = 30 * 60_000;
const { seed, calls, faults } = readFlags();
const began = Date.now();
const say = (line) => console.log(`${String(Math.round((Date.now() - began) / 1000)).padStart(4)} s  ${line}`);

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort('it was interrupted'));
setTimeout(() => stop.abort(`it took more than ${DEADLINE_MS / 60_000} minutes`), DEADLINE_MS);

const fixture = await Fixture.start();
Object.assign(fixture.site.pages, { '/marked': markedPage, '/login': loginPage, '/never': () => {} });
let problems = 0;
const reportProblem = (problem) => ++problems <= 30 && say(`PROBLEM ${problem.slice(0, 600)}`);
const workload = new Workload(fixture, PROBED, reportProblem);
say(`seed ${seed}: ${CLIENTS} clients, ${LANES} lanes, ${calls} calls, ${os.availableParallelism()} cores`);
try {
  await workload.openLanes(seed);
  await (faults ? withFaults() : withoutFaults());
  for (const lane of stop.signal.aborted ? [] : workload.lanes) {
    const { code, text } = await workload.call(lane, ...workload.home(lane));
    if (code !== 'ok') reportProblem(`a lane does not work at the end: ${text}`);
  }
} catch (error) {
  reportProblem(error.stack);
} finally {
  await fixture.end();
}
if (stop.signal.aborted) reportProblem(`unfinished: ${stop.signal.reason}`);
for (let waited = 0; waited < 50 && processesOf(fixture.folder).length > 0; waited++) await sleep(100);
for (const { pid, command } of processesOf(fixture.folder)) reportProblem(`left running: ${pid} ${command}`);

say(`${workload.calls} calls at load ${os.loadavg()[1].toFixed(0)} ended so: ${JSON.stringify(workload.endings)}`);
say(problems > 0 ? `Problems: ${problems}.` : 'Clean.');
process.stdout.write('', () => process.exit(problems > 0 ? 1 : 0));

async function withFaults() {
  const done = new AbortController();
  const injecting = injectFaults({ fixture, workload, random: randomFrom(seed), settings: PROBED, say }, done.signal);
  injecting.catch((error) => stop.abort(error.message));
  await workload.workUntil(calls, stop.signal);
  done.abort();
  const injected = await injecting;
  say(`${injected.length} faults, of ${new Set(injected).size} kinds`);
}

async function withoutFaults() {
  await workload.workUntil(calls / 10, stop.signal);
  const early = await resourcesOf(fixture);
  await workload.workUntil(calls, stop.signal);
  for (const growth of compare(early, await resourcesOf(fixture), say)) reportProblem(growth);
  if (workload.endings.ok !== calls) reportProblem('calls failed though no fault was injected');
}

function readFlags() {
  try {
    if (process.platform !== 'linux') throw new Error('it needs Linux');
    const options = {
      seed: { type: 'string', default: '1' },
      calls: { type: 'string', default: '10000' },
      'no-faults': { type: 'boolean' },
    };
    const { values } = parseArgs({ options });
    if (!/^[1-9]\d*$/.test(values.calls)) throw new Error('--calls takes a whole number');
    return { seed: values.seed, calls: Number(values.calls), faults: !values['no-faults'] };
  } catch (error) {
    console.error(`soak: ${error.message} -- use npm run soak -- [--seed WORD] [--calls NUMBER] [--no-faults]`);
    process.exit(2);
  }
}
