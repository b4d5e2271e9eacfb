import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { kill, PROBED, probe, readState } from '../../support/faults.js';
import { codeOf, lineOf } from '../../support/pillion.js';
import { sharePillion } from '../../support/shared.js';
import { buttonRef, prepareSurvivor, startEndlessCalls, survivorPages } from '../../support/survivor.js';
import { describeThorough, thorough } from '../../support/thorough.js';

// Pillion's own parts fail under one Chrome, whose pages must survive.

const shared = sharePillion(
  {
    ...survivorPages,
    '/frame': `<button id="slow" onpointerdown="const call = new XMLHttpRequest(); call.open('GET', '/pressed', false); call.send()">slow</button>
      <button id="other" onclick="fetch('/other')">other</button>`,
    '/posts': `<form method="post" action="/posted" target="side"></form><iframe name="side"></iframe>
      <script>fetch('/go').then(() => { document.forms[0].submit(); setTimeout(() => fetch('/tried'), 100) })</script>`,
    '/framed': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<iframe src="http://localhost:${request.socket.localPort}/frame"></iframe>`),
  },
  { ...PROBED, PILLION_DISPLAY: 'xvnc' },
);

const survivor = async () => prepareSurvivor(shared, await shared.lane({ isolated: true }));
const supervisorPid = async () => (await shared.pillion.status()).pids.supervisor;

describe('when the connection to Chrome is lost', () => {
  async function callsFailAndTabsStay(fault) {
    const [kept, expectFailed] = [await survivor(), await startEndlessCalls(shared, fault)];
    await probe(shared.pillion, fault);
    await expectFailed('BROWSER_LOST');
    await kept.expectReconnected();
  }
  test('with the worker, calls in flight fail and lanes keep their tabs', () => callsFailAndTabsStay('killWorker'));
  thorough('with its socket, calls in flight fail and lanes keep their tabs', () => callsFailAndTabsStay('cutSocket'));

  thorough('a form that a page sends by itself still needs a yes, even before the next call', async () => {
    const lane = await shared.lane({}, await shared.pillion.connect({ args: ['--confirm', 'submit'] }));
    const [go, tried] = [shared.site.hold('/go'), shared.site.hold('/tried')];
    await lane.open(shared.site.url('/posts'));
    await probe(shared.pillion, 'killWorker');
    await expect.poll(() => JSON.stringify(readState(shared.pillion, 'lanes.json'))).toContain('has reconnected');
    await lane.call('listTabs');
    (await go).end();
    (await tried).end();
    expect(await lane.text('observe')).toContain('refused -- the page tried to submit');
  });

  thorough('in the middle of a click, its input guard does not block later clicks', async () => {
    const lane = await shared.lane();
    const click = (report, name) => lane.act({ do: 'click', ref: buttonRef(report, name) });
    const pressed = shared.site.hold('/pressed');
    const cutOff = codeOf(click(await lane.open(shared.site.url('/framed')), 'slow'));
    const response = await pressed;
    await probe(shared.pillion, 'killWorker');
    expect(await cutOff).toBe('BROWSER_LOST');
    response.end();
    await click(await lane.text('observe'), 'other');
    expect(shared.site.requests).toContain('/other');
  });

  thorough('tabs with a dialog, a loop or a crash hold up no other lane, and their own can leave them', async () => {
    const kept = await survivor();
    const lanes = [await shared.laneAt('/'), await shared.laneAt('/'), await shared.laneAt('/')];
    const [asking, looping, crashed] = lanes;
    await crashed.run(`const crash = page.waitForEvent('crash');
      (await context.newCDPSession(page)).send('Page.crash').catch(() => {}); await crash`);
    await asking.evaluate('confirm("Sure?")');
    await looping.evaluate(`setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); })`);
    await shared.site.saw('/looping');
    await probe(shared.pillion, 'killWorker');
    await kept.expectReconnected();
    expect((await shared.agent.json('browserStatus')).wedged).toBe(3);
    expect(await codeOf(crashed.text('observe'))).toBe('TAB_CRASHED');
    for (const report of await Promise.all(lanes.map((lane) => lane.open(shared.site.url()))))
      expect(report).toContain('button "0"');
  });
});

describe('when the supervisor is killed', () => {
  test('calls in flight fail, and the next call starts another that adopts the lanes and their pages', async () => {
    const [kept, expectFailed] = [await survivor(), await startEndlessCalls(shared, 'supervisor')];
    await kill(await supervisorPid());
    await expectFailed('SUPERVISOR_RESTARTED');
    await kept.expectReconnected();
    expect((await shared.agent.json('browserStatus')).lanes).toBe(3);
  });

  thorough('a lane keeps its deadline', async () => {
    const lane = await shared.lane();
    await lane.text('setTtl', { minutes: 7 });
    const deadline = () => readState(shared.pillion, 'lanes.json').lanes.find((each) => each.lane === lane.id).deadline;
    const due = deadline();
    await kill(await supervisorPid());
    // Opening a lane has the new supervisor write the file again.
    await shared.lane();
    expect(deadline()).toBe(due);
  });

  thorough('an open handoff ends as withdrawn', async () => {
    const lane = await shared.lane();
    await lane.call('showBrowser');
    await kill(await supervisorPid());
    expect(await lane.call('showBrowser')).toMatchObject({ state: 'rehidden', outcome: 'withdrawn' });
    expect(await shared.agent.json('browserStatus')).toMatchObject({ lanes: 1, claims: 0, onScreen: false });
  });
});

describeThorough('when the computer sleeps', () => {
  /** Stops the supervisor for longer than a call's time-out, and moves its clock forward by ten minutes. */
  async function suspend({ onTestFinished }) {
    const supervisor = await supervisorPid();
    process.kill(supervisor, 'SIGSTOP');
    await sleep(3200);
    process.kill(supervisor, 'SIGCONT');
    await probe(shared.pillion, 'setClock', 10 * 60_000);
    onTestFinished(() => probe(shared.pillion, 'setClock', 0));
  }

  test('no call times out, and no connection is dropped', async (context) => {
    const [kept, lane] = [await survivor(), await shared.laneAt('/')];
    await lane.run('return 1');
    const held = shared.site.hold('/awake');
    const source = `await page.evaluate(() => fetch('/awake').then(() => {})); return 'done'`;
    const call = lane.run(source, { timeoutSeconds: 3 });
    const response = await held;
    await suspend(context);
    response.end();
    expect(await call).toBe('done');
    expect(await kept.expectKept()).not.toContain('notice');
  });

  test('lanes expire by the time of day', async (context) => {
    const [brief, longer] = [await shared.lane(), await shared.lane()];
    await brief.text('setTtl', { minutes: 5 });
    await longer.text('setTtl', { minutes: 15 });
    await suspend(context);
    expect(await lineOf(brief.call('listTabs'))).toContain('expired after 5 minutes');
    expect(await longer.call('listTabs')).toEqual([]);
  });
});
