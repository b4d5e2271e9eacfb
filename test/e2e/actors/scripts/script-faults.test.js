import { expect, test } from 'vitest';
import { shareWithScriptingBystander } from '../../../support/bystander.js';
import { codeOf, failure } from '../../../support/pillion.js';
import { isAlive } from '../../../support/processes.js';
import { thorough } from '../../../support/thorough.js';

const shared = shareWithScriptingBystander('headless');

/** A line of script that tells the site how far the script has come. */
const report = (path) => `await fetch('${shared.site.url(path)}');`;

thorough('a script that loops is stopped at its line, with its logs, and loses its state', async () => {
  const lane = await shared.laneAt('/');
  const source = `state.a = 1; console.log('before'); ${report('/looping')}\nwhile (true);`;
  const looping = failure(lane.script(source, { timeoutSeconds: 2 }));
  await shared.site.saw('/looping');
  await shared.expectBystanderUnharmed();
  expect(await looping).toMatchObject({ code: 'SCRIPT_TIMEOUT', where: 'line 2: while (true);', logs: ['before'] });
  expect(await lane.run('return [await page.title(), state]')).toEqual(['Home', {}]);
});

thorough('a script that throws late is logged, and keeps its state', async () => {
  const lane = await shared.laneAt('/');
  await lane.run(`state.thrown = new Promise((resolve) => setTimeout(() => {
    setImmediate(resolve); Promise.reject(new Error('late promise')); throw new Error('late timer');
  }, 50))`);
  const { logs, returned } = await lane.script('await state.thrown; return Object.keys(state)');
  expect(returned).toEqual(['thrown']);
  expect(logs.join()).toMatch(/late timer.*late promise/);
  await shared.expectBystanderUnharmed();
});

thorough('a script that writes to stdout does not corrupt the protocol', async () => {
  const lane = await shared.lane();
  const errors = [];
  shared.agent.client.onerror = (error) => errors.push(error);
  expect(await lane.run(`for (const fd of [1, 2]) require('fs').writeSync(fd, '{broken\\n'); return 'fine'`)).toBe(
    'fine',
  );
  expect(errors).toEqual([]);
});

async function crashesAlone([name, source]) {
  const lane = await shared.laneAt('/');
  const mark = `/ran-${name.replaceAll(' ', '-')}`;
  expect(await codeOf(lane.script(`${report(mark)} ${source}`))).toBe('SCRIPT_CRASHED');
  await shared.expectBystanderUnharmed();
  expect(await lane.run('return page.title()')).toBe('Home');
  expect(shared.site.requests.filter((path) => path === mark)).toHaveLength(1);
}

test.for([['exits', 'process.exit(3)']])('a script that %s crashes alone, and is not run again', crashesAlone);

thorough.for([
  ['fills its heap', 'const all = []; for (;;) all.push(new Array(1e6).fill(1.5))'],
  ['kills its process', `process.kill(process.pid, 'SIGKILL'); await new Promise(() => {})`],
  [
    'makes one huge allocation',
    'const all = []; for (;;) all.push(new Array(3e7).fill(1.5).concat(new Array(3e7).fill(1.5)))',
  ],
])('a script that %s crashes alone, and is not run again', crashesAlone);

/** Starts a script with a child process and a route, and queues another behind it. `end` is called once the first runs. */
async function expectNothingLeft({ timeoutSeconds = 60, end = () => {}, title }) {
  const lane = await shared.laneAt('/');
  const client = await shared.pillion.connect();
  const pids = new Promise((resolve) => {
    shared.site.pages['/pids'] = (request, response) => response.end(resolve(request.url.match(/\d+/g).map(Number)));
  });
  const source = `const child = require('child_process').spawn('sleep', ['600']);
    await page.route('**/*', () => {});
    await fetch('${shared.site.url('/pids')}?' + [process.pid, child.pid]);
    await page.click('#appears-later')`;
  const abort = new AbortController();
  const script = (source, args) => client.inLane(lane.id).script(source, args, { signal: abort.signal });
  const ended = Promise.allSettled([
    script(source, { timeoutSeconds }),
    script('await page.evaluate(() => { document.title = "queued" })'),
  ]);
  await pids;
  end({ abort, client });
  expect((await ended)[0].status).toBe('rejected');
  expect(await lane.run('return page.title()')).toBe(title);
  expect((await pids).filter(isAlive)).toEqual([]);
  // The route would hold this navigation, if it were left.
  await lane.go(shared.site.url());
}

test('a cancelled script leaves nothing running, and the call behind it is dropped', () =>
  expectNothingLeft({ end: ({ abort }) => abort.abort(), title: 'Home' }));

thorough('a script whose client dies leaves nothing running, and the call behind it is dropped', () =>
  expectNothingLeft({ end: ({ client }) => process.kill(client.pid, 'SIGKILL'), title: 'Home' }),
);

thorough('a script that times out leaves nothing running, and the call behind it runs', () =>
  expectNothingLeft({ timeoutSeconds: 3, title: 'queued' }),
);

thorough('a script is stopped on time, though a child that left its process group holds its output open', async () => {
  const lane = await shared.lane();
  const source = `console.log(require('child_process').spawn('sleep', ['80'], { detached: true, stdio: 'inherit' }).pid); while (true);`;
  const { code, logs } = await failure(lane.script(source, { timeoutSeconds: 2 }));
  expect([code, isAlive(logs[0])]).toEqual(['SCRIPT_TIMEOUT', true]);
  process.kill(Number(logs[0]));
});

thorough('a script that fails leaves a slow navigation to arrive', async () => {
  const lane = await shared.laneAt('/');
  const slow = shared.site.hold('/slow');
  const failed = await failure(
    lane.script(`await Promise.all([page.waitForRequest('**/slow'), page.evaluate(() => { location = '/slow' })]);
      throw new Error('typo')`),
  );
  expect(failed.notices).toEqual([expect.stringContaining('still waiting')]);
  (await slow).writeHead(200, { 'content-type': 'text/html' }).end('<title>Arrived</title>');
  expect(await lane.run(`await page.waitForURL('**/slow'); return page.title()`)).toBe('Arrived');
});

thorough('a script runs in a popup that never got headers', async () => {
  const lane = await shared.laneAt('/');
  await lane.run(`state.kept = 1; await page.evaluate(() => { open('/never') })`);
  await expect.poll(() => lane.call('listTabs')).toHaveLength(2);
  const [, { tab }] = await lane.call('listTabs');
  expect(await lane.run(`await page.goto('${shared.site.url()}'); return state.kept`, { tab })).toBe(1);
});

thorough('a script is ended with its lane, as are the calls behind it', async () => {
  const lane = await shared.laneAt('/');
  const calls = [codeOf(lane.script(`${report('/doomed')} while (true);`)), codeOf(lane.script(''))];
  await shared.site.saw('/doomed');
  expect(await lane.call('destroyLane')).toEqual({ closed: 1 });
  expect(await Promise.all(calls)).toEqual(['LANE_NOT_FOUND', 'LANE_NOT_FOUND']);
});
