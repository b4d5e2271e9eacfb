import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './agent.mjs';
import { metrics } from './metrics.mjs';
import { Sandbox } from './sandbox.mjs';
import { agentBrowser } from './servers/agent-browser.mjs';
import { devtools } from './servers/devtools.mjs';
import { floor } from './servers/floor.mjs';
import { pillion } from './servers/pillion.mjs';
import { playwright } from './servers/playwright.mjs';

// A server says how to `launch` it, how to `find` an element in its snapshot, and how to `drive` it.
const SERVERS = {
  pillion: pillion({ uncut: false }),
  'pillion:uncut': pillion({ uncut: true }),
  floor,
  playwright,
  devtools,
  'agent-browser': agentBrowser({ interactive: false }),
  'agent-browser:interactive': agentBrowser({ interactive: true }),
};
const SAMPLE_MS = 120_000;

/** Each server's `{samples, error}` for one metric. They take turns, so that other load affects all equally. */
export async function measure(name, servers, site, rounds) {
  const metric = metrics[name];
  const all = servers.map((server) => new Series(SERVERS[server], metric, site));
  if (!metric.cold) {
    for (const series of all) await series.warmUp();
    // A new browser is busy for a while after its first page.
    await sleep(1000);
  }
  for (let round = 0; round < (rounds ?? metric.rounds); round++)
    for (const turn of all.keys()) await all[(round + turn) % all.length].take();
  for (const series of all) series.end();
  return Object.fromEntries(servers.map((server, index) => [server, all[index]]));
}

/** One server's samples. Its first error ends them. */
class Series {
  samples = [];
  error;
  #metric;
  #scene;

  constructor(server, metric, site) {
    this.#metric = metric;
    this.#scene = { server, site, count: 0 };
  }

  warmUp() {
    const [scene, { page, warmUp = true }] = [this.#scene, this.#metric];
    return this.#attempt(async () => {
      scene.sandbox = new Sandbox();
      scene.agent = await Agent.start(scene.server, scene.sandbox);
      if (page) await scene.agent.go(scene.site.url(page));
      if (warmUp) await this.#sample();
    });
  }

  take() {
    return this.#attempt(async () => {
      if (this.#metric.cold) this.#scene.sandbox = new Sandbox();
      // Work left over from the last turn must not be counted for this one.
      await sleep(50);
      this.samples.push(await this.#sample());
      if (this.#metric.cold) this.end();
    });
  }

  end() {
    this.#scene.sandbox?.end();
  }

  #sample() {
    this.#scene.count++;
    return this.#metric.sample(this.#scene);
  }

  async #attempt(work) {
    if (this.error) return;
    const late = sleep(SAMPLE_MS, undefined, { ref: false }).then(() => {
      throw new Error(`a sample took over ${SAMPLE_MS / 1000} s`);
    });
    await Promise.race([work(), late]).catch(({ message }) => {
      this.error = message.replace(/\s+/g, ' ').slice(0, 300);
      this.end();
    });
  }
}
