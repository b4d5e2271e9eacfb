import { beforeAll, describe, expect, test } from 'vitest';
import { failure } from './support/pillion.js';
import { isAlive } from './support/processes.js';
import { sharePillion } from './support/shared.js';
import { thorough, variants } from './support/thorough.js';

const pages = {
  '/': `<title>Home</title><button onclick="document.title = confirm('Sure?')">ask</button>`,
  '/never': () => {},
};

// In each test something goes wrong in one lane, and a bystander on the same site, with a state, must not notice.
function withBystander(display) {
  const it = sharePillion(pages, { PILLION_DISPLAY: display });
  let bystander;
  beforeAll(async () => {
    bystander = await it.agent.lane();
    await bystander.go(it.site.url());
    await bystander.run('state.kept = true');
  });
  it.unharmed = async () =>
    expect(await bystander.run('return [await page.title(), state.kept]')).toEqual(['Home', true]);
  it.wedged = async () => (await it.agent.json('browserStatus')).wedged;
  it.signal = (name) => `await fetch('${it.site.url(name)}');`;
  return it;
}

describe('a script', () => {
  const it = withBystander('headless');

  test('that loops is stopped at its line, with its logs, and loses its state', async () => {
    const lane = await it.laneAt('/');
    const looping = failure(
      lane.script(`state.a = 1; console.log('before'); ${it.signal('/looping')}\nwhile (true);`, { timeoutSeconds: 2 }),
    );
    await it.site.saw('/looping');
    await it.unharmed();
    expect(await looping).toMatchObject({ code: 'SCRIPT_TIMEOUT', where: 'line 2: while (true);', logs: ['before'] });
    expect(await lane.run('return [await page.title(), state]')).toEqual(['Home', {}]);
  });

  test('that throws late is logged, and keeps its state', async () => {
    const lane = await it.laneAt('/');
    await lane.run(`state.thrown = new Promise((resolve) => setTimeout(() => {
      setImmediate(resolve); Promise.reject(new Error('late promise')); throw new Error('late timer');
    }, 50))`);
    const { logs, returned } = await lane.script('await state.thrown; return Object.keys(state)');
    expect(returned).toEqual(['thrown']);
    expect(logs.join()).toMatch(/late timer.*late promise/);
    await it.unharmed();
  });

  test('that writes to stdout does not corrupt the protocol', async () => {
    const lane = await it.lane();
    const errors = [];
    it.agent.client.onerror = (error) => errors.push(error);
    expect(await lane.run(`for (const fd of [1, 2]) require('fs').writeSync(fd, '{broken\\n'); return 'fine'`)).toBe(
      'fine',
    );
    expect(errors).toEqual([]);
  });

  const endsThread = variants(
    ['exits', 'process.exit(3)'],
    ['fills its heap', 'const all = []; for (;;) all.push(new Array(1e6).fill(1.5))'],
  );
  const endsProcess = variants(
    ['kills its process', `process.kill(process.pid, 'SIGKILL'); await new Promise(() => {})`],
    [
      'makes one huge allocation',
      'const all = []; for (;;) all.push(new Array(3e7).fill(1.5).concat(new Array(3e7).fill(1.5)))',
    ],
  );
  test.each([...endsThread, ...endsProcess])('that %s crashes alone, and is not run again', async (name, source) => {
    const lane = await it.laneAt('/');
    const mark = `/ran-${name.replaceAll(' ', '-')}`;
    expect((await failure(lane.script(`${it.signal(mark)} ${source}`))).code).toBe('SCRIPT_CRASHED');
    await it.unharmed();
    expect(await lane.run('return page.title()')).toBe('Home');
    expect(it.site.requests.filter((path) => path === mark)).toHaveLength(1);
  });

  test.each(['a timeout', 'a cancel', "its client's death"])('leaves nothing running after %s', async (how) => {
    const lane = await it.laneAt('/');
    const client = await it.pillion.connect();
    const pids = new Promise((resolve) => {
      it.site.pages['/pids'] = (request, response) => response.end(resolve(request.url.match(/\d+/g).map(Number)));
    });
    const source = `const child = require('child_process').spawn('sleep', ['600']);
      await page.route('**/*', () => {});
      await fetch('${it.site.url('/pids')}?' + [process.pid, child.pid]);
      await page.click('#appears-later')`;
    const abort = new AbortController();
    const call = client
      .inLane(lane.id)
      .script(source, { timeoutSeconds: how === 'a timeout' ? 3 : 60 }, { signal: abort.signal });
    const queued = client
      .inLane(lane.id)
      .script('await page.evaluate(() => { document.title = "queued" })', {}, { signal: abort.signal });
    const ended = Promise.allSettled([call, queued]);
    await pids;
    if (how === 'a cancel') abort.abort();
    if (how === "its client's death") process.kill(client.pid, 'SIGKILL');
    expect((await ended)[0].status).toBe('rejected');
    expect(await lane.run('return page.title()')).toBe(how === 'a timeout' ? 'queued' : 'Home');
    expect((await pids).filter(isAlive)).toEqual([]);
    await lane.go(it.site.url());
  });

  test('is stopped on time though a child that left its group holds its output', async () => {
    const lane = await it.lane();
    const source = `console.log(require('child_process').spawn('sleep', ['80'], { detached: true, stdio: 'inherit' }).pid); while (true);`;
    const { code, logs } = await failure(lane.script(source, { timeoutSeconds: 2 }));
    expect([code, isAlive(logs[0])]).toEqual(['SCRIPT_TIMEOUT', true]);
    process.kill(Number(logs[0]));
  });

  test('that fails leaves a slow navigation to arrive', async () => {
    const lane = await it.laneAt('/');
    const slow = new Promise((resolve) => {
      it.site.pages['/slow'] = (_, response) => resolve(response);
    });
    const failed = await failure(
      lane.script(`await Promise.all([page.waitForRequest('**/slow'), page.evaluate(() => { location = '/slow' })]);
        throw new Error('typo')`),
    );
    expect(failed.notices).toEqual([expect.stringContaining('still waiting')]);
    (await slow).writeHead(200, { 'content-type': 'text/html' }).end('<title>Arrived</title>');
    expect(await lane.run(`await page.waitForURL('**/slow'); return page.title()`)).toBe('Arrived');
  });

  thorough('runs in a popup that never got headers', async () => {
    const lane = await it.laneAt('/');
    await lane.run(`state.kept = 1; await page.evaluate(() => { open('/never') })`);
    await expect.poll(() => lane.call('listTabs')).toHaveLength(2);
    const [, { tab }] = await lane.call('listTabs');
    expect(await lane.run(`await page.goto('${it.site.url()}'); return state.kept`, { tab })).toBe(1);
  });

  test('is ended with its lane, as are the calls behind it', async () => {
    const lane = await it.laneAt('/');
    const calls = [failure(lane.script(`${it.signal('/doomed')} while (true);`)), failure(lane.script(''))];
    await it.site.saw('/doomed');
    expect(await lane.call('destroyLane')).toEqual({ closed: 1 });
    expect((await Promise.all(calls)).map(({ code }) => code)).toEqual(['LANE_NOT_FOUND', 'LANE_NOT_FOUND']);
  });
});

describe.each(variants('xvnc', 'headless'))('a page under %s', (display) => {
  const it = withBystander(display);

  thorough('that loops is counted, holds up no new lane, and is freed', async () => {
    const lane = await it.laneAt('/');
    await lane.script('page.evaluate("while (true);").catch(() => {})', { checkWall: false });
    await expect.poll(it.wedged).toBe(1);
    await it.unharmed();
    await it.laneAt('/');
    expect((await failure(lane.script('return page.title()', { timeoutSeconds: 1 }))).code).toBe('SCRIPT_TIMEOUT');
    expect(await lane.run('return page.title()')).toBe('Home');
    expect(await it.wedged()).toBe(0);
  });

  test("with a dialog that the lane's first script opened keeps it until a script answers", async () => {
    const lane = await it.laneAt('/');
    const opened = await lane.script(
      `await Promise.all([page.waitForEvent('dialog'), void page.click('button').catch(() => {})])`,
    );
    expect(opened).toMatchObject({ wallChecked: false, dialog: { type: 'confirm', message: 'Sure?' } });
    expect(await it.wedged()).toBe(1);
    await it.unharmed();
    await it.laneAt('/');
    expect(await lane.run('await openDialog.accept(); return page.title()')).toBe('true');
  });

  thorough('that never gets headers is stopped with its script', async () => {
    const lane = await it.laneAt('/');
    const stalled = failure(lane.go(it.site.url('/never'), { timeoutSeconds: 3 }));
    await it.site.saw('/never');
    expect(await it.wedged()).toBe(1);
    await it.unharmed();
    await it.laneAt('/');
    expect(await stalled).toMatchObject({ code: 'SCRIPT_TIMEOUT', notices: [expect.stringContaining('navigation')] });
    expect(await lane.run('return page.title()')).toBe('Home');
  });

  test("that is stuck can be closed, and does not hold up its lane's other tabs", async () => {
    const lane = await it.laneAt('/');
    const { tab } = await lane.script('page.evaluate("while (true);").catch(() => {})', { checkWall: false });
    await expect.poll(it.wedged).toBe(1);
    expect((await lane.go(it.site.url(), { tab: 'new' })).wallChecked).toBe(true);
    expect(await lane.call('closeTabs', { tabs: [tab] })).toEqual({ closed: 1, skipped: 0 });
    expect(await it.wedged()).toBe(0);
  });

  test('that crashes is revived by the next call', async () => {
    const lane = await it.laneAt('/');
    const { code, tab } = await failure(lane.go('chrome://crash'));
    expect(code).toBe('SCRIPT_RAISED');
    await it.unharmed();
    await expect.poll(() => lane.go(it.site.url()).catch(() => {})).toMatchObject({ tab });
    expect(await lane.run('return page.title()')).toBe('Home');
  });
});
