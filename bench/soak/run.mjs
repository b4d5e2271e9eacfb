import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { PROBED } from '../../test/support/faults.js';
import { processesOf } from '../../test/support/processes.js';
import { Rig } from '../rig.mjs';
import { CLIENTS, Crowd, LANES, markedPage } from './crowd.mjs';
import { compare, holdingsOf } from './growth.mjs';
import { randomFrom } from './random.mjs';
import { loginPage, makeTrouble } from './trouble.mjs';

const DEADLINE_MS = 30 * 60_000;
const { seed, calls, faults } = readFlags();
const began = Date.now();
const say = (line) => console.log(`${String(Math.round((Date.now() - began) / 1000)).padStart(4)} s  ${line}`);

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort('it was interrupted'));
setTimeout(() => stop.abort(`it took more than ${DEADLINE_MS / 60_000} minutes`), DEADLINE_MS);

const rig = await Rig.start();
Object.assign(rig.site.pages, { '/marked': markedPage, '/login': loginPage, '/never': () => {} });
let problems = 0;
const complain = (problem) => ++problems <= 30 && say(`PROBLEM ${problem.slice(0, 600)}`);
const crowd = new Crowd(rig, PROBED, complain);
say(`seed ${seed}: ${CLIENTS} clients, ${LANES} lanes, ${calls} calls, ${os.availableParallelism()} cores`);
try {
  await crowd.gather(seed);
  await (faults ? withFaults() : withoutFaults());
  for (const lane of stop.signal.aborted ? [] : crowd.lanes) {
    const { code, text } = await crowd.call(lane, ...crowd.home(lane));
    if (code !== 'ok') complain(`a lane does not work at the end: ${text}`);
  }
} catch (error) {
  complain(error.stack);
} finally {
  await rig.end();
}
if (stop.signal.aborted) complain(`unfinished: ${stop.signal.reason}`);
for (let waited = 0; waited < 50 && processesOf(rig.folder).length > 0; waited++) await sleep(100);
for (const { pid, command } of processesOf(rig.folder)) complain(`left running: ${pid} ${command}`);

say(`${crowd.calls} calls at load ${os.loadavg()[1].toFixed(0)} ended so: ${JSON.stringify(crowd.endings)}`);
say(problems > 0 ? `Problems: ${problems}.` : 'Clean.');
process.stdout.write('', () => process.exit(problems > 0 ? 1 : 0));

async function withFaults() {
  const done = new AbortController();
  const trouble = makeTrouble({ rig, crowd, random: randomFrom(seed), settings: PROBED, say }, done.signal);
  trouble.catch((error) => stop.abort(error.message));
  await crowd.workUntil(calls, stop.signal);
  done.abort();
  const injected = await trouble;
  say(`${injected.length} faults, of ${new Set(injected).size} kinds`);
}

async function withoutFaults() {
  await crowd.workUntil(calls / 10, stop.signal);
  const early = await holdingsOf(rig);
  await crowd.workUntil(calls, stop.signal);
  for (const growth of compare(early, await holdingsOf(rig), say)) complain(growth);
  if (crowd.endings.ok !== calls) complain('calls failed though no fault was injected');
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
