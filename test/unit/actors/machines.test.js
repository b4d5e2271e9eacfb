import { expect, onTestFinished, test, vi } from 'vitest';
import { Browsers } from '../../../src/actors/browsers.ts';
import { tabCounter } from '../../../src/actors/cdp.ts';
import { provideSupervisor } from '../../../src/actors/effects/supervisor.ts';
import { Machines } from '../../../src/actors/machines.ts';
import { LaneRegistry } from '../../../src/actors/records/lane-registry.ts';
import { tools } from '../../../src/mcp/tools.ts';

const steps = [
  { do: 'click', ref: 'e1' },
  { do: 'press', text: 'Enter' },
];

/** The real tools, machines and effects with one lane and one tab. `runPageTool` stands in for the CDP worker. */
async function withLane(runPageTool) {
  const [machines, sources, lastTab] = [new Machines(), new Map([['default', 'own']]), tabCounter(1)];
  const browsers = new Browsers(sources, { browser: () => ({}) }, lastTab, machines);
  const { cdp } = browsers.named('default');
  vi.spyOn(cdp, 'connected', 'get').mockReturnValue(true);
  vi.spyOn(cdp, 'call').mockImplementation(async (name, params, signal) =>
    name === 'runPageTool' ? runPageTool({ ...params, signal, emit: (event) => cdp.emit('event', event) }) : [],
  );
  const store = { keep: vi.fn() };
  const registry = new LaneRegistry(store, machines, lastTab);
  const secrets = { require: async () => {}, known: [] };
  const input = { sources, maxLanes: 5, maxTabs: 5, idleStopMs: 0, now: Date.now };
  void machines.run(provideSupervisor({ machines, browsers, registry, secrets }), input);

  const caller = { machines, rules: {}, folders: ['/'], mask: (text) => text };
  const call = (tool, args, signal = new AbortController().signal) =>
    tools.find(({ name }) => name === tool).call(args, signal, caller);
  const { text: lane } = await call('openLane', {});
  cdp.emit('event', { type: 'tab.opened', lane, tab: 't1', targetId: 'A', popup: false, total: 0, surplus: 0 });
  const journal = [];
  machines.on('call', (event) => journal.push(event));
  return { lane, call, journal, store };
}

function useFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
}

test('a journal sees a call start, each of its steps end, and the call finish', async () => {
  const { lane, call, journal } = await withLane(({ lane, call, emit }) => {
    for (const [index, step] of call.args.steps.entries()) emit({ type: 'step.done', lane, index, step });
    return { head: ['tab t1'] };
  });
  await call('act', { lane, steps });
  expect(journal).toMatchObject([
    { type: 'call.started', lane, id: 1, call: { tool: 'act', args: { steps } } },
    { type: 'step.done', lane, index: 0, step: steps[0] },
    { type: 'step.done', lane, index: 1, step: steps[1] },
    { type: 'call.finished', lane, id: 1, result: { tab: 't1', outcome: { head: ['tab t1'] } } },
  ]);
});

test("cancelling a call aborts the worker's signal, and the journal sees why it finished", async () => {
  const [client, signals] = [new AbortController(), []];
  const { lane, call, journal } = await withLane(({ signal }) => new Promise(() => signals.push(signal)));
  const calling = call('observe', { lane }, client.signal);
  await expect.poll(() => signals).toHaveLength(1);
  client.abort();
  await expect(calling).rejects.toThrow('[CANCELLED]');
  expect(signals[0].aborted).toBe(true);
  expect(journal.at(-1)).toMatchObject({ type: 'call.finished', fault: { code: 'CANCELLED' } });
});

test("one deadline covers a call's time in the queue and in the worker", async () => {
  useFakeTimers();
  const signals = [];
  const { lane, call } = await withLane(({ signal }) => {
    signals.push(signal);
    return new Promise((resolve) => setTimeout(resolve, 30_000, { head: ['tab t1'] }));
  });
  const replies = Promise.all([call('observe', { lane }), call('observe', { lane })]);
  await vi.advanceTimersByTimeAsync(50_000);
  const [first, second] = await replies;
  expect([first.text, second.text]).toEqual(['tab t1', expect.stringMatching(/^\[DEADLINE\] observe did not finish/)]);
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true]);
});

test('lanes.json is written before a reply that changes a lane, and not for other calls', async () => {
  useFakeTimers();
  const { lane, call, store } = await withLane(() => ({ head: [] }));
  await call('setTtl', { lane, minutes: 5 });
  expect(store.keep.mock.lastCall[1].lanes).toContainEqual(expect.objectContaining({ lane, ttlMinutes: 5 }));
  store.keep.mockClear();
  await call('observe', { lane });
  expect(store.keep).not.toHaveBeenCalled();
});
