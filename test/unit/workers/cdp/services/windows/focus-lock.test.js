import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { faultOf } from '../../../../../../src/core/fault.ts';
import { FocusLock } from '../../../../../../src/workers/cdp/services/windows/focus-lock.ts';

const tabOf = (lane) => ({ lane, closed: new Promise(() => {}) });

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("other lanes wait for the person and then run in order, and the person's own lane does not wait", async () => {
  const [lock, ran, onWanted] = [new FocusLock(), [], vi.fn()];
  const release = lock.hold({ lane: 'mine', onWanted });
  const runs = ['first', 'second', 'mine'].map((lane) => lock.run(lane, async () => ran.push(lane)));
  await vi.advanceTimersByTimeAsync(19_000);
  expect([ran, lock.wanted, onWanted.mock.calls.length]).toEqual([['mine'], true, 2]);
  release();
  await Promise.all(runs);
  expect([ran, lock.wanted]).toEqual([['mine', 'first', 'second'], false]);
});

test('work that has waited too long, or was cancelled, fails and never runs', async () => {
  const [lock, work, call] = [new FocusLock(), vi.fn(), new AbortController()];
  const release = lock.hold({});
  const late = lock.run('a', work).catch(faultOf);
  const cancelled = lock.run('b', work, call.signal).catch((reason) => reason);
  call.abort('given up');
  expect(await cancelled).toBe('given up');
  await vi.advanceTimersByTimeAsync(20_001);
  expect(await late).toMatchObject({ code: 'PERSON_HAS_CONTROL' });
  release();
  await vi.advanceTimersByTimeAsync(1);
  expect(work).not.toHaveBeenCalled();
});

test('it is not quiet during a step, nor for as long as its page may open a window', async () => {
  const lock = new FocusLock();
  void lock.runInput(tabOf('a'), () => new Promise((resolve) => setTimeout(resolve, 10_000)));
  await vi.advanceTimersByTimeAsync(9000);
  expect([lock.isQuiet('a'), lock.isQuiet('b')]).toEqual([true, false]);
  await vi.advanceTimersByTimeAsync(6000);
  expect(lock.isQuiet('b')).toBe(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(lock.isQuiet('b')).toBe(true);
});
