import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, memoryOf } from './proc.mjs';

const FLOOD = 50_000;
const BATCH = 1000;
/** The pause between batches. Pillion clears Chrome's record of requests only while the page is idle. */
const REST_MS = 500;
/** Several times what the logs keep, so that they are full and the heaps have grown to their working size. */
const FULL = 10_000;
/** Garbage collection makes two readings of the same state differ by up to this factor. */
const NOISE = 1.1;

/** The memory after 50,000 requests and console lines, against that with its logs just full. */
export async function captureMemory(fixture) {
  fixture.site.pages['/item'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
      .end(JSON.stringify({ words: 'x'.repeat(1000) }));
  const agent = await fixture.connect();
  const lane = await agent.call('openLane', {});
  await agent.call('navigate', { lane, url: fixture.site.url() });
  const { pids } = await fixture.status();
  const expression = `await Promise.all(Array.from({ length: 5 }, async () => {
    for (let n = 0; n < ${BATCH / 5}; n++) console.log('item', n, await (await fetch('/item?' + Math.random())).json());
  }))`;
  const treeOf = (pid) => [pid, ...childrenOf(pid).flatMap((child) => treeOf(child.pid))];
  const readings = [];
  for (let sent = 0; sent < FLOOD; sent += BATCH) {
    await agent.call('evaluate', { lane, expression });
    await sleep(REST_MS);
    const chrome = treeOf(pids.chrome).reduce((sum, pid) => sum + memoryOf(pid).anonymous, 0);
    readings.push({ supervisor: memoryOf(pids.supervisor).anonymous, chrome });
  }
  for (const tool of ['traffic', 'console']) {
    const dropped = Number((await agent.call(tool, { lane })).match(/^dropped (\d+)/m)?.[1]);
    if (!(dropped >= FLOOD - 1000)) throw new Error(`${tool} recorded too little: it dropped ${dropped}`);
  }
  const figure = (part) => {
    const peak = (some) => Math.max(...some.map((reading) => reading[part]));
    const [full, end] = [peak(readings.slice(0, FULL / BATCH)), peak(readings.slice(-FULL / BATCH))];
    const value = `${(end / full).toFixed(2)}x (${end.toFixed(0)} MB / ${full.toFixed(0)} MB)`;
    return {
      name: `${part}, after ${FLOOD} / after ${FULL}`,
      value,
      target: `no higher, within ${NOISE}x`,
      met: end / full <= NOISE,
    };
  };
  return ['supervisor', 'chrome'].map(figure);
}
