import { expect, test } from 'vitest';
import { spaceClicks } from '../../../src/web/vnc-bridge.ts';

const pointer = (buttons) => Buffer.from([5, buttons, 0, 10, 0, 10]);
const KEY = Buffer.from([4, 1, 0, 0, 0, 0, 0, 97]);

/** Writes all the messages at once, and gives each as it comes out, with the time. */
async function pass(messages) {
  const passed = [];
  const stream = spaceClicks().on('data', (message) => passed.push({ message, at: performance.now() }));
  for (const message of messages) stream.write(message);
  await expect.poll(() => passed.length).toBe(messages.length);
  return passed;
}

test('the second press of a double click waits, and later input stays behind it', async () => {
  const messages = [pointer(1), pointer(0), pointer(1), pointer(0), KEY];
  const start = performance.now();
  const passed = await pass(messages);
  expect(passed.map(({ message }) => message)).toEqual(messages);
  expect(passed[2].at - start).toBeGreaterThan(50);
});

test('a drag, the wheel and keys are not delayed', () => {
  const stream = spaceClicks();
  const messages = [KEY, pointer(1), KEY, pointer(1), pointer(1), pointer(0), pointer(8), pointer(0), pointer(8)];
  for (const message of messages) stream.write(message);
  expect(stream.read()).toEqual(Buffer.concat(messages));
});
