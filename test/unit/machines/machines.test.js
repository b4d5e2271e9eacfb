import { describe, expect, test } from 'vitest';
import { fault, PillionError } from '../../../src/core/fault.ts';
import { simulate } from '../../support/simulation.js';

const never = () => new Promise(() => {});
const MINUTE = 60;
const cause = fault('CANCELLED', '', '');
const looking = { kind: 'page', tool: 'observe', traits: { mutates: false }, policy: { confirm: [] } };

async function withLane(policy, effects) {
  const world = simulate(policy, effects);
  await world.open();
  return {
    ...world,
    alive: () => world.overview().lanes.length === 1,
    state: () => world.overview().lanes[0].handoff.state,
  };
}

describe('lane', () => {
  test('ends after its TTL of quiet, which any request restarts, and then says why', async () => {
    const world = await withLane();
    await world.pass(29 * MINUTE);
    await world.askLane({ type: 'ask.listTabs' });
    await world.pass(29 * MINUTE);
    await world.askLane({ type: 'ask.setTtl', minutes: 2 });
    await world.pass(2 * MINUTE - 1);
    expect(world.alive()).toBe(true);
    await world.pass(1);
    expect(world.log).toContain('endLane');
    expect((await world.call()).fault).toMatchObject({
      code: 'LANE_NOT_FOUND',
      what: expect.stringContaining('2 minutes of quiet'),
    });
  });

  test('is not quiet while a call runs or a handoff is open', async () => {
    const world = await withLane({ handoffTimeoutMs: 3_600_000 }, { runCall: never });
    const call = await world.call(3600);
    await world.pass(3599);
    expect(call.value).toBeUndefined();
    await world.pass(1);
    expect(call.value.outcome.fault.code).toBe('SCRIPT_TIMEOUT');
    await world.show({ ttlMinutes: 1 });
    await world.pass(3600);
    await world.pass(MINUTE - 1);
    expect(world.alive()).toBe(true);
    await world.pass(1);
    expect(world.alive()).toBe(false);
  });

  test('drops a cancelled call that has not started, and interrupts one that has before the next starts', async () => {
    const world = await withLane({}, { runCall: never });
    const [first, second] = [await world.call(), await world.call(), await world.call()];
    await world.tell({ type: 'cancel', reply: second, cause });
    await world.tell({ type: 'cancel', reply: first, cause });
    await world.pass(50);
    const timedOut = ['prepareCall', 'runCall', 'interruptCall', 'inspectTab'];
    expect(world.log.filter((name) => name !== 'dismissPerson')).toEqual([
      'prepareCall',
      'runCall',
      'interruptCall',
      ...timedOut,
    ]);
  });

  test('stops its running call and refuses the others when the person takes control', async () => {
    const interrupts = [];
    const world = await withLane({}, { runCall: never, interruptCall: (work) => interrupts.push(work) });
    const calls = [await world.call(), await world.call()];
    await world.show();
    await world.tell({ type: 'viewer.connected' });
    for (const { fault } of [...calls, await world.call()]) expect(fault.code).toBe('PERSON_HAS_CONTROL');
    expect(interrupts).toMatchObject([{ personHasTabs: true }]);
  });

  test('ends its handoff with its last tab', async () => {
    const world = await withLane();
    for (const tab of ['t1', 't2']) await world.tell({ type: 'tab.opened', tab });
    const wait = await world.show();
    await world.tell({ type: 'tab.closed', tab: 't1' });
    expect(world.state()).toBe('shown');
    await world.tell({ type: 'tab.closed', tab: 't2' });
    expect(wait.value).toMatchObject({ outcome: 'closed', cause: 'tabClosed' });
  });

  test('answers a waiting handoff and releases its claim when it ends', async () => {
    const world = await withLane();
    const wait = await world.show();
    expect((await world.askLane({ type: 'ask.destroy' })).value).toEqual({ closed: 0 });
    expect(wait.value.outcome).toBe('withdrawn');
    expect(world.overview()).toMatchObject({ claims: 0, onScreen: false });
  });
});

describe("a call's deadline", () => {
  test('counts its time in the queue, and a call that never reached its turn does nothing', async () => {
    const world = await withLane({}, { runCall: never });
    await world.call(3600);
    const queued = await world.call(50, looking);
    await world.pass(50);
    expect(queued.fault).toMatchObject({ code: 'DEADLINE', what: expect.stringContaining('it did nothing') });
    expect(world.log.filter((name) => name === 'runCall')).toHaveLength(1);
  });

  test("counts Chrome's start against a page tool, but not against a script", async () => {
    for (const [kind, secondsToRun] of [
      [looking, 20],
      [{}, 50],
    ]) {
      let started;
      const prepareCall = () =>
        new Promise((resolve) => {
          started = resolve;
        });
      const world = await withLane({}, { prepareCall, runCall: never });
      await world.call(50, kind);
      await world.pass(30);
      started('t1');
      await world.pass(0);
      await world.pass(secondsToRun - 1);
      expect(world.log).not.toContain('interruptCall');
      await world.pass(1);
      expect(world.log).toContain('interruptCall');
    }
  });
});

describe('the lock', () => {
  test('stops the calls that change something, running or queued, and lets the others run', async () => {
    const world = await withLane({}, { runCall: ({ call }) => (call.traits.mutates ? never() : { head: [] }) });
    const calls = [await world.call(), await world.call(), await world.call(50, looking)];
    await world.send({ type: 'lock.changed', lockedFrom: 0 });
    expect(calls.map(({ fault }) => fault?.code)).toEqual(['LOCKED', 'LOCKED', undefined]);
    expect(calls[2].value).toBeDefined();
    expect(world.log).toContain('endScripts');
  });

  test('that was lifted for a while closes again by itself', async () => {
    const world = await withLane();
    await world.send({ type: 'lock.changed', lockedFrom: 0 });
    await world.send({ type: 'lock.changed', lockedFrom: 30_000 });
    expect([world.overview().locked, world.policy().locked]).toEqual([false, false]);
    await world.pass(30);
    expect([world.overview().locked, world.policy().locked]).toEqual([true, true]);
  });
});

describe("a lane's policy", () => {
  test('says that the lane is shown only while the person has it', async () => {
    const world = await withLane();
    await world.show();
    expect(world.policy().shown).toBe(false);
    await world.tell({ type: 'viewer.connected' });
    expect(world.policy().shown).toBe(true);
    await world.tell({ type: 'viewer.finished', outcome: 'done' });
    expect(world.policy().shown).toBe(false);
  });

  test('keeps its tabs and what needs approval through a lost connection, and only its ref numbers through a lost Chrome', async () => {
    const world = await withLane();
    await world.tell({ type: 'tab.opened', tab: 't1', targetId: 'A' });
    await world.tell({ type: 'resources.changed', resources: { context: 'C', lastRef: 1000 } });
    await world.call(50, { ...looking, policy: { confirm: ['submit'] } });
    await world.tell({ type: 'connection.lost' });
    expect(world.policy()).toMatchObject({ targets: { t1: 'A' }, context: 'C', confirm: ['submit'] });
    await world.send({ type: 'chrome.closed', browser: 'default' });
    const { targets, context, lastRef } = world.policy();
    expect([targets, context, lastRef]).toEqual([{}, undefined, 1000]);
  });
});

describe('handoff', () => {
  async function taken(show) {
    const world = await withLane();
    const wait = await world.show(show);
    await world.tell({ type: 'viewer.connected' });
    return { ...world, wait };
  }

  test('outlasts a wait that runs out or is cancelled, and keeps the outcome for the next call', async () => {
    const world = await taken({ waitMs: 10_000 });
    await world.pass(10);
    expect(world.wait.value.state).toBe('awaitingClose');
    await world.tell({ type: 'cancel', reply: await world.show() });
    await world.tell({ type: 'viewer.finished', outcome: 'done', note: 'ok' });
    expect((await world.show()).value).toEqual({ state: 'rehidden', outcome: 'done', note: 'ok' });
    expect(world.log.filter((name) => name === 'prepare')).toHaveLength(1);
    await world.show();
    expect(world.state()).toBe('shown');
  });

  test.each(['done', 'cancelled'])('reports an unreported %s to the next page tool, once', async (outcome) => {
    const world = await taken({ waitMs: 0 });
    await world.pass(0);
    await world.tell({ type: 'viewer.finished', outcome, note: 'mind this' });
    const first = await world.call();
    if (outcome === 'done') expect(first.value.handoff).toEqual({ outcome, note: 'mind this' });
    else expect(first.fault).toMatchObject({ code: 'HANDOFF_CANCELLED', what: expect.stringContaining('mind this') });
    expect(world.log.includes('runCall')).toBe(outcome === 'done');
    expect((await world.call()).value.handoff).toBeUndefined();
    expect(world.state()).toBe('hidden');
  });

  test('ends 5 s after the last viewer closes, unless one is back', async () => {
    const world = await taken();
    await world.tell({ type: 'viewer.left', closed: true });
    await world.pass(4);
    await world.tell({ type: 'viewer.connected' });
    await world.tell({ type: 'viewer.connected' });
    await world.tell({ type: 'viewer.left', closed: true });
    await world.pass(10);
    expect(world.state()).toBe('awaitingClose');
    await world.tell({ type: 'viewer.left', closed: true });
    await world.pass(5);
    expect(world.wait.value.outcome).toBe('closed');
  });

  test('does not open a viewer again that the person has just closed', async () => {
    const world = await taken();
    await world.tell({ type: 'viewer.left', closed: true });
    const before = world.log.length;
    const wait = await world.show();
    expect(world.log.slice(before)).toEqual([]);
    await world.pass(5);
    expect(wait.value.outcome).toBe('closed');
  });

  test('is waited for, and reported, by a call that names a tab which has closed since', async () => {
    const world = await withLane();
    for (const tab of ['t1', 't2']) await world.tell({ type: 'tab.opened', tab });
    const again = () => world.show({ tab: 't2', waitMs: 0 });
    await again();
    await world.tell({ type: 'viewer.connected' });
    await world.tell({ type: 'tab.closed', tab: 't2' });
    const wait = await again();
    await world.pass(0);
    expect(wait.value.state).toBe('awaitingClose');
    await world.tell({ type: 'viewer.finished', outcome: 'done' });
    expect((await again()).value.outcome).toBe('done');
    expect((await again()).fault.code).toBe('TAB_NOT_FOUND');
  });

  test('says what the person allowed before any call waited', async () => {
    const confirmation = { id: 'q1', kind: 'submit', url: 'https://shop.test/pay', details: [], held: true };
    const world = await withLane();
    await world.tell({ type: 'tab.opened', tab: 't1' });
    await world.tell({ type: 'request.held', tab: 't1', confirmation });
    await world.tell({ type: 'viewer.connected' });
    await world.tell({ type: 'viewer.finished', outcome: 'done', request: 'q1' });
    expect((await world.show()).value).toEqual({ state: 'rehidden', outcome: 'done', confirmation });
  });

  test('waits for a viewer that dropped off, until the person has been quiet for too long', async () => {
    const world = await taken();
    await world.pass(299);
    await world.tell({ type: 'viewer.input' });
    await world.tell({ type: 'viewer.left', closed: false });
    await world.pass(299);
    await world.tell({ type: 'viewer.connected' });
    expect(world.state()).toBe('awaitingClose');
    await world.pass(1);
    expect(world.wait.value.outcome).toBe('timeout');
    expect(world.log).toContain('dismiss');
  });

  test('keeps its `until` for a call that leaves it out, and not for the next handoff', async () => {
    const world = await taken({ until: 'unblocked' });
    const wait = await world.show({ until: undefined });
    await world.sense('watchWall', { type: 'wall', gone: true });
    expect(wait.value.outcome).toBe('unblocked');
    await world.show({ until: undefined });
    await world.sense('watchWall', { type: 'wall', gone: true });
    expect(world.state()).toBe('shown');
  });

  test.each([
    ['timeout', (world) => world.pass(300)],
    ['closed', (world) => world.tell({ type: 'viewer.left', closed: true }).then(() => world.pass(5))],
    ['withdrawn', (world) => world.tell({ type: 'withdraw' })],
    ['unblocked', (world) => world.sense('watchWall', { type: 'wall', gone: true })],
  ])('that ends as %s gives the note, once', async (outcome, end) => {
    const world = await taken({ until: 'unblocked' });
    await world.tell({ type: 'viewer.note', note: 'mind this', writing: false });
    await end(world);
    expect(world.wait.value).toMatchObject({ outcome, note: 'mind this' });
    const next = await world.show();
    await world.tell({ type: 'withdraw' });
    expect(next.value).not.toHaveProperty('note');
  });

  test('does not end unblocked while the note is being written', async () => {
    const world = await taken({ until: 'unblocked' });
    await world.tell({ type: 'viewer.note', note: 'Use the', writing: true });
    await world.sense('watchWall', { type: 'wall', gone: true });
    expect(world.state()).toBe('awaitingClose');
    await world.tell({ type: 'viewer.note', note: 'Use the joint account', writing: false });
    expect(world.wait.value).toMatchObject({ outcome: 'unblocked', note: 'Use the joint account' });
  });

  test('ends unblocked only when the latest call asks for that', async () => {
    const world = await taken({ until: 'unblocked' });
    await world.show({ until: 'closed' });
    await world.sense('watchWall', { type: 'wall', gone: true });
    expect(world.state()).toBe('awaitingClose');
    expect((await world.show({ until: 'unblocked' })).value.outcome).toBe('unblocked');
    expect(world.wait.value.outcome).toBe('unblocked');
  });

  test('that cannot reach the person fails its call and claims nothing', async () => {
    const world = await withLane(
      {},
      { present: () => Promise.reject(new PillionError(fault('VIEWER_FAILED', '', ''))) },
    );
    expect((await world.show({ waitMs: 0 })).fault.code).toBe('VIEWER_FAILED');
    expect([world.state(), world.overview().claims]).toEqual(['hidden', 0]);
  });
});

describe('supervisor', () => {
  const lost = { type: 'lost', cause: fault('BROWSER_LOST', '', '') };

  test('backs off for longer each time, gives up, and earns its budget back', async () => {
    const world = simulate();
    const crash = async (backOff) => {
      await world.sense('watchForLoss', lost);
      await world.pass(backOff - 0.001);
      expect(world.overview().browser).toBe('backingOff');
      await world.pass(0.002);
      expect(world.overview().browser).toBe('running');
    };
    await world.ask({ type: 'browser.need' });
    for (const backOff of [0.2, 0.4]) await crash(backOff);
    await world.pass(MINUTE);
    for (const backOff of [0.2, 0.4, 0.8]) await crash(backOff);
    await world.sense('watchForLoss', lost);
    expect(world.overview().browser).toBe('stopped');
    expect((await world.ask({ type: 'browser.need' })).value).toBeDefined();
  });

  test('stops in the reverse of the order in which it started, and refuses newcomers meanwhile', async () => {
    let closed;
    const closeChrome = () =>
      new Promise((resolve) => {
        closed = resolve;
      });
    const world = await withLane({}, { closeChrome });
    await world.ask({ type: 'browser.need' });
    expect((await world.ask({ type: 'stop', force: false })).fault.code).toBe('IN_USE');
    await world.ask({ type: 'stop', force: true });
    for (const type of ['lane.open', 'person.show', 'browser.need'])
      expect((await world.ask({ type })).fault.what).toContain('stopping');
    closed();
    await world.pass(0);
    expect(world.log.slice(1).join(' ')).toBe(
      'startDisplay launchChrome connect endLane endLane closeChrome stopDisplay',
    );
    expect(world.overview().supervisor).toBe('stopped');
  });

  test('outlives a lane that fails', async () => {
    const listTabs = () => {
      throw new Error('a bug');
    };
    const world = await withLane({}, { listTabs });
    await world.show();
    await world.askLane({ type: 'ask.listTabs' });
    expect(world.overview()).toMatchObject({ supervisor: 'running', lanes: [], claims: 0 });
    expect(world.log).toContain('sweepLane');
    expect((await world.call()).fault.what).toContain('a bug');
  });

  test("stops when idle, but not under the person's claim", async () => {
    const world = simulate({ idleStopMs: 10_000 });
    await world.ask({ type: 'person.show' });
    await world.pass(100);
    await world.ask({ type: 'person.hide' });
    await world.pass(9);
    expect(world.overview().supervisor).toBe('running');
    await world.pass(1);
    expect(world.overview().supervisor).toBe('stopped');
  });
});
