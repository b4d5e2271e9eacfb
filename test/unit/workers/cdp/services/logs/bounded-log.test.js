import { expect, test } from 'vitest';
import { BoundedLog } from '../../../../../../src/workers/cdp/services/logs/bounded-log.ts';

test('a log keeps the latest entries that fit both its bounds', () => {
  const log = new BoundedLog({ entries: 3, characters: 10 });
  for (const text of 'abcd') log.add((id) => ({ id, text }));
  expect(log.all().map(({ id }) => id)).toEqual([2, 3, 4]);
  log.change(4, (entry) => Object.assign(entry, { more: ['12345678'] }));
  expect([log.all().map(({ id }) => id), log.dropped]).toEqual([[3, 4], 2]);
});
