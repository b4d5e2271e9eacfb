import { expect, test } from 'vitest';
import { DisposableStack, Emitter } from '../../../src/core/emitter.ts';

test('a listener that was added twice is removed once for each', () => {
  const [emitter, heard] = [new Emitter(), []];
  const listener = (value) => heard.push(value);
  const [first, second] = [emitter.on('event', listener), emitter.on('event', listener)];
  first();
  emitter.emit('event', 1);
  second();
  emitter.emit('event', 2);
  expect(heard).toEqual([1]);
});

test('a stack releases the last thing first, and each only once', () => {
  const [stack, released] = [new DisposableStack(), []];
  stack.defer(
    () => released.push('a'),
    () => released.push('b'),
  );
  stack.dispose();
  stack.dispose();
  expect(released).toEqual(['b', 'a']);
});

test('what is added to a disposed stack is released at once', () => {
  const [stack, released] = [new DisposableStack(), []];
  stack.dispose();
  stack.defer(() => released.push('late'));
  expect(released).toEqual(['late']);
});
