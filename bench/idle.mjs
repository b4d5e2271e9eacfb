import { setTimeout as sleep } from 'node:timers/promises';
import { cpuOf, sleepsOf } from './proc.mjs';

/** V8 collects a few times in the half minute after work ends, to give memory back. */
const SETTLE_SECONDS = 35;
const SECONDS = 20;

/** The supervisor with Chrome running, a client connected and a tab open, while nobody calls. */
export async function idle(fixture) {
  await (await (await fixture.connect()).openLane()).readTitle();
  const { supervisor } = (await fixture.status()).pids;
  await sleep(SETTLE_SECONDS * 1000);

  const [cpuBefore, sleepsBefore] = [cpuOf(supervisor), sleepsOf(supervisor)];
  await sleep(SECONDS * 1000);
  const percent = ((cpuOf(supervisor) - cpuBefore) / (SECONDS * 1000)) * 100;
  const wakeUps = new Map([...sleepsOf(supervisor)].map(([id, count]) => [id, count - (sleepsBefore.get(id) ?? 0)]));
  const [main, all] = [wakeUps.get(supervisor), [...wakeUps.values()].reduce((sum, count) => sum + count)];

  return [
    { name: `CPU over ${SECONDS} s`, value: `${percent.toFixed(2)}% of a core`, target: 'under 1%', met: percent < 1 },
    {
      name: `wake-ups in ${SECONDS} s`,
      value: `${all}, ${main} of the main thread`,
      target: 'no polling: under 1 a second',
      met: all < SECONDS,
    },
  ];
}
