import fs from 'node:fs';
import path from 'node:path';
import { median, ms } from './timing.mjs';

const STARTS = 7;

/** What a client's start costs: no Chrome and no Playwright until a call needs them. */
export async function toolsList(fixture) {
  // V8's coverage files name every script that a process and its threads loaded, and the supervisor inherits the setting.
  const coverage = path.join(fixture.folder, 'coverage');
  const agent = await fixture.connect({ NODE_V8_COVERAGE: coverage });
  const { tools } = await agent.client.listTools();
  const { browser, profile } = JSON.parse(await agent.call('browserStatus', {}));
  const chromeRan = browser !== 'stopped' || fs.existsSync(profile);
  await agent.client.close();
  await fixture.cli('stop');

  const loaded = fs
    .readdirSync(coverage)
    .flatMap((name) => JSON.parse(fs.readFileSync(path.join(coverage, name), 'utf8')).result.map(({ url }) => url));
  for (const entry of ['pillion.js', 'supervisor.js'])
    if (!loaded.some((url) => url.endsWith(`/dist/${entry}`)))
      throw new Error(`${entry} left no record of its scripts`);
  const playwright = loaded.filter((url) => url.includes('/playwright-core/')).length;

  const times = [];
  while (times.length < STARTS) {
    const start = performance.now();
    const cold = await fixture.connect();
    await cold.client.listTools();
    times.push(performance.now() - start);
    // Once it answers, the supervisor can be stopped, and the next start is cold too.
    await cold.call('browserStatus', {});
    await cold.client.close();
    await fixture.cli('stop');
  }

  return [
    {
      name: `Chrome, once ${tools.length} tools are listed`,
      value: chromeRan ? 'started' : 'not started',
      target: 'not started',
      met: !chromeRan,
    },
    { name: "Playwright's files in relay and supervisor", value: `${playwright}`, target: '0', met: playwright === 0 },
    { name: 'from a cold `pillion serve` to the list', value: ms(median(times)) },
  ];
}
