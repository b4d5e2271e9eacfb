import { expect, test } from 'vitest';
import { endpointOf } from '../../../src/cli/serve-flags.ts';

test.for(['8931', ':8931', ' localhost:8931 '])('--http %j listens on loopback', (typed) => {
  expect(endpointOf(typed)).toEqual({ host: '127.0.0.1', port: 8931 });
});

test('--http listens on the host that it is given', () => {
  expect(endpointOf('0.0.0.0:80')).toEqual({ host: '0.0.0.0', port: 80 });
  expect(endpointOf('[::1]:0')).toEqual({ host: '::1', port: 0 });
});

test.for(['', '70000', 'http://localhost:80', 'localhost'])('--http %j is refused', (typed) => {
  expect(() => endpointOf(typed)).toThrow(/PORT or HOST:PORT/);
});
