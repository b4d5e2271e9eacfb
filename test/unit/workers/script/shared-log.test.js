import { expect, test } from 'vitest';
import { SharedLog } from '../../../../src/workers/script/shared-log.ts';

test("the host reads the thread's line and entries, each entry once", () => {
  const host = new SharedLog();
  const thread = new SharedLog(host.memory);
  thread.line = 7;
  for (const text of ['two\nlines', '😀']) thread.log(text);
  expect([host.line, host.take(), host.take()]).toEqual([7, ['two\nlines', '😀'], []]);
});

test('a full log keeps its first entries, and counts the rest', () => {
  const log = new SharedLog();
  for (let n = 0; n < 10_000; n++) log.log(`line ${n}`);
  const entries = log.take();
  expect(entries.pop()).toContain(`${10_000 - entries.length} more cut`);
  expect(entries).toEqual(entries.map((_, n) => `line ${n}`));
});
