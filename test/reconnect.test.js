import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { copyOfBuild, kill, PROBED, probe, readState } from './support/faults.js';
import { failure } from './support/pillion.js';
import { isAlive, processesOf } from './support/processes.js';
import { cookiePages, sharePillion } from './support/shared.js';
import { variants } from './support/thorough.js';

// Pillion's own parts fail, one after another, under one Chrome whose pages must come through them all.

const it = sharePillion(
  {
    ...cookiePages,
    '/': `<button onclick="this.textContent++">0</button>`,
    '/frame': `<button id="slow" onpointerdown="const call = new XMLHttpRequest(); call.open('GET', '/pressed', false); call.send()">slow</button>
      <button id="other" onclick="fetch('/other')">other</button>`,
    '/framed': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<iframe src="http://localhost:${request.socket.localPort}/frame"></iframe>`),
  },
  { ...PROBED, PILLION_DISPLAY: 'xvnc' },
);

const go = (lane, page, more) => lane.text('navigate', { url: it.site.url(page), ...more });
const value = async (lane, expression) => (await lane.call('evaluate', { expression })).returned;
const refOf = (report, name) => report.match(new RegExp(`(e\\d+) button "${name}"`))[1];
const click = (lane, ref) => lane.text('act', { steps: [{ do: 'click', ref }] });
const pids = async () => (await it.pillion.status()).pids;

let kept;
let first;
let clicks = 0;
const refs = new Set();

beforeAll(async () => {
  kept = await it.agent.lane({ isolated: true, label: 'kept' });
  await go(kept, '/set');
  await go(kept, '/', { tab: 'new' });
  await kept.call('closeTabs', { tabs: ['t1'] });
  first = await pids();
});

/** The lane has the same tab, document and cookie jar, and a new ref. Returns its first report. */
async function expectKept(lane = kept) {
  const report = await lane.text('observe');
  const ref = refOf(report, clicks);
  expect(report).toMatch(/^tab t2 /);
  expect(await click(lane, ref)).toContain(`button "${++clicks}"`);
  expect(await value(lane, `fetch('/who').then((answer) => answer.text())`)).toBe('user=ann');
  expect(await pids()).toMatchObject({ chrome: first.chrome, display: first.display });
  refs.add(ref);
  return report;
}

async function expectReconnected() {
  const old = [...refs];
  expect(await expectKept()).toMatch(/^notice "Pillion has reconnected/m);
  for (const ref of old.slice(-1)) expect((await failure(click(kept, ref))).code).toBe('STALE_REF');
  expect(refs.size).toBe(old.length + 1);
  expect(await kept.text('observe')).not.toContain('notice');
}

/** A page tool and a script, both under way. */
async function callsInFlight(mark) {
  const [waiting, scripting] = [await it.lane(), await it.lane()];
  await go(waiting, '/');
  const calls = [
    failure(value(waiting, `fetch('/${mark}-page').then(() => new Promise(() => {}))`)),
    failure(scripting.script(`await fetch('${it.site.url(`/${mark}-script`)}?' + process.pid); while (true);`)),
  ];
  const [[{ url }]] = await Promise.all([it.site.saw(`/${mark}-script`), it.site.saw(`/${mark}-page`)]);
  return async (code) => {
    expect((await Promise.all(calls)).map(({ code }) => code)).toEqual([code, code]);
    await expect.poll(() => isAlive(url.split('?')[1])).toBe(false);
    expect(await value(waiting, 'location.pathname')).toBe('/');
    expect(it.site.requests.filter((path) => path.startsWith(`/${mark}-`))).toHaveLength(2);
  };
}

test.for(variants('killWorker', 'cutSocket'))(
  'after %s, calls in flight fail and lanes keep their tabs',
  async (fault) => {
    const expectFailed = await callsInFlight(fault);
    await probe(it.pillion, fault);
    await expectFailed('BROWSER_LOST');
    await expectReconnected();
  },
);

test('a click that was cut off leaves no guard to keep later ones from the page', async () => {
  const lane = await it.lane();
  const pressed = it.site.hold('/pressed');
  const cutOff = failure(click(lane, refOf(await go(lane, '/framed'), 'slow')));
  const response = await pressed;
  await probe(it.pillion, 'killWorker');
  expect((await cutOff).code).toBe('BROWSER_LOST');
  response.end();
  await click(lane, refOf(await lane.text('observe'), 'other'));
  expect(it.site.requests).toContain('/other');
});

test('a dialog, a loop or a crash that outlasts the connection holds up nobody, and its lane can leave it', async () => {
  const lanes = [await it.lane(), await it.lane(), await it.lane()];
  const [asking, looping, crashed] = lanes;
  await Promise.all(lanes.map((lane) => go(lane, '/')));
  await crashed.run(`const crash = page.waitForEvent('crash');
    (await context.newCDPSession(page)).send('Page.crash').catch(() => {}); await crash`);
  await value(asking, 'confirm("Sure?")');
  await value(looping, `setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); })`);
  await it.site.saw('/looping');
  await probe(it.pillion, 'killWorker');
  await expectReconnected();
  expect((await it.agent.json('browserStatus')).wedged).toBe(3);
  expect((await failure(crashed.text('observe'))).code).toBe('TAB_CRASHED');
  for (const report of await Promise.all(lanes.map((lane) => go(lane, '/')))) expect(report).toContain('button "0"');
});

test('the next call replaces a killed supervisor, with its lanes, pages and deadlines', async () => {
  const [quiet, handedOver] = [await it.lane(), await it.lane()];
  await quiet.text('setTtl', { minutes: 7 });
  await handedOver.call('showBrowser');
  const expectFailed = await callsInFlight('supervisor');
  const deadline = () => readState(it.pillion, 'lanes.json').lanes.find(({ lane }) => lane === quiet.id).deadline;
  const [due, { supervisor }] = [deadline(), await pids()];
  await kill(supervisor);
  await expectFailed('SUPERVISOR_RESTARTED');
  await expectReconnected();
  expect(await handedOver.call('showBrowser')).toMatchObject({ state: 'rehidden', outcome: 'withdrawn' });
  expect(await it.agent.json('browserStatus')).toMatchObject({ lanes: 5, claims: 0, onScreen: false });
  expect(deadline()).toBe(due);
});

test('sleep times nothing out, and lanes expire by the time of day', async () => {
  const [waiting, brief, longer] = [await it.lane(), await it.lane(), await it.lane()];
  await go(waiting, '/');
  await waiting.run('return 1');
  await brief.text('setTtl', { minutes: 5 });
  await longer.text('setTtl', { minutes: 15 });
  const { supervisor } = await pids();
  const held = it.site.hold('/awake');
  const call = waiting.script(`await page.evaluate(() => fetch('/awake').then(() => {})); return 'done'`, {
    timeoutSeconds: 3,
  });
  const response = await held;
  process.kill(supervisor, 'SIGSTOP');
  await sleep(3200);
  process.kill(supervisor, 'SIGCONT');
  await probe(it.pillion, 'setClock', 10 * 60_000);
  response.end();
  expect((await call).returned).toBe('done');
  expect((await failure(brief.call('listTabs'))).line).toContain('expired after 5 minutes');
  await probe(it.pillion, 'setClock', 0);
  expect(await longer.call('listTabs')).toEqual([]);
  expect(await expectKept()).not.toContain('notice');
});

test('a newer build takes over, after the running calls and without closing a tab', async () => {
  const lane = await it.lane();
  await go(lane, '/');
  const entry = copyOfBuild(it.pillion.folder);
  const { supervisor } = await pids();
  const held = it.site.hold('/running');
  const running = value(lane, `fetch('/running').then((answer) => answer.text())`);
  const response = await held;
  const newer = await it.pillion.connect({ command: [process.execPath, entry] });
  await expect
    .poll(() => fs.readFileSync(path.join(it.pillion.env.PILLION_STATE, 'logs', 'events.log'), 'utf8'))
    .toContain('retiring');
  response.end('finished');
  expect(await running).toBe('finished');
  // The older client goes on, and its supervisor gives way again if it starts one first.
  expect(await newer.inLane(lane.id).call('listTabs')).toHaveLength(1);
  await expectReconnected();
  const supervisors = processesOf(it.pillion.folder).filter(({ command }) => command.includes('supervisor.js'));
  expect(supervisors).toEqual([{ pid: expect.any(Number), command: expect.stringContaining(path.dirname(entry)) }]);
  expect(isAlive(supervisor)).toBe(false);
  await newer.client.close();
});

test('with the supervisor and every client killed, the next client goes on, and stop ends what is left', async () => {
  await kill(it.agent.pid, (await pids()).supervisor);
  expect(await it.pillion.status()).toMatchObject({
    supervisor: 'stopped',
    browser: 'unsupervised',
    lanes: [{ label: 'kept', tabs: 1 }],
    pids: { ...first, supervisor: null },
  });
  const agent = await it.pillion.connect();
  await expectKept(agent.inLane(kept.id));

  await kill(agent.pid, (await pids()).supervisor);
  expect(await it.pillion.cli('stop')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('"kept"') });
  expect((await it.pillion.cli('stop', '--force')).exitCode).toBe(0);
  expect(processesOf(it.pillion.folder)).toEqual([]);
});
