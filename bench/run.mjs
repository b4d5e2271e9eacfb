import { once } from 'node:events';
import os from 'node:os';
import { agreement } from './agreement.mjs';
import { captureMemory } from './capture-memory.mjs';
import { clientMemory } from './client-memory.mjs';
import { Fixture } from './fixture.mjs';
import { hostedCall, hostedLoad } from './hosted.mjs';
import { idle } from './idle.mjs';
import { captureTime, guardedTime } from './load-time.mjs';
import { pageSize } from './page-size.mjs';
import { toolsList } from './tools-list.mjs';
import { viewerScreencast, viewerVnc } from './viewer-latency.mjs';
import { wallCheck } from './wall-check.mjs';
import { warmScript } from './warm-script.mjs';
import { wedgedLane } from './wedged-lane.mjs';

// A measurement gets a Pillion of its own, and returns figures: `{name, value, target?, met?}`.
const measurements = {
  'warm-script': warmScript,
  'wall-check': wallCheck,
  'wedged-lane': wedgedLane,
  'tools-list': toolsList,
  'client-memory': clientMemory,
  'guarded-time': guardedTime,
  idle,
  agreement,
  'page-size': pageSize,
  'capture-time': captureTime,
  'capture-memory': captureMemory,
  'viewer-vnc': viewerVnc,
  'viewer-screencast': viewerScreencast,
  'hosted-call': hostedCall,
  'hosted-load': hostedLoad,
};
const NEED_PROC = ['capture-memory', 'client-memory', 'hosted-load', 'idle', 'page-size'];
const DEADLINE_MS = 600_000;

if (process.argv[2] === 'peers') {
  const { comparePeers } = await import('./peers/run.mjs');
  const exitCode = await comparePeers(process.argv.slice(3));
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(exitCode);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(measurements);
const unknown = names.find((name) => !Object.hasOwn(measurements, name));
if (unknown) {
  console.error(
    `bench: there is no measurement "${unknown}" -- use ${Object.keys(measurements).join(', ')}, or peers alone`,
  );
  process.exit(2);
}

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort(new Error('interrupted')));

const cpus = os.cpus();
console.log(
  `${os.availableParallelism()} cores of ${cpus[0]?.model}, load ${os.loadavg()[0].toFixed(1)}, Node ${process.versions.node}`,
);

let misses = 0;
for (const name of names) {
  console.log(`\n${name}`);
  for (const figure of await measure(name)) {
    console.log(lineOf(figure));
    if (figure.met === false) misses++;
  }
  if (interruption.signal.aborted) break;
}
console.log(misses ? `\n${misses} missed.` : '\nEvery target is met.');
// A measurement that was cut short may still be holding something open.
process.stdout.write('', () => process.exit(misses ? 1 : 0));

async function measure(name) {
  if (NEED_PROC.includes(name) && process.platform !== 'linux') return [{ name: 'not measured', value: 'needs Linux' }];
  const fixture = await Fixture.start();
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const cutShort = [interruption.signal, deadline].map(async (signal) => {
    await once(signal, 'abort');
    throw signal.reason;
  });
  try {
    return await Promise.race([measurements[name](fixture), ...cutShort]);
  } catch (error) {
    return [{ name: 'not measured', value: error.message, target: 'a result', met: false }];
  } finally {
    await fixture.end();
  }
}

function lineOf({ name, value, target, met }) {
  if (!target) return `         ${name.padEnd(52)}${value}`;
  return `  ${met ? 'ok  ' : 'MISS'}   ${name.padEnd(52)}${value.padEnd(34)} target: ${target}`;
}
