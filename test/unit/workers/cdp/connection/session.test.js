import { expect, onTestFinished, test, vi } from 'vitest';
import { Session } from '../../../../../src/workers/cdp/connection/session.ts';

test("a command's deadline waits while Pillion holds its tab's navigation, and no other tab's does", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const silentChrome = { send() {} };
  const root = new Session(silentChrome);
  const failed = [];
  for (const targetId of ['held', 'other']) {
    const session = new Session(silentChrome, { parent: root, sessionId: targetId, targetInfo: { targetId } });
    session.send('Page.enable').catch(() => failed.push(targetId));
  }
  const release = root.heldNavigations.hold('held');
  await vi.advanceTimersByTimeAsync(299_000);
  release();
  await vi.advanceTimersByTimeAsync(29_000);
  expect(failed).toEqual(['other']);
  await vi.advanceTimersByTimeAsync(31_000);
  expect(failed).toEqual(['other', 'held']);
});
