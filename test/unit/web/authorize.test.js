import { expect, test } from 'vitest';
import { routeOf } from '../../../src/web/authorize.ts';

test.each([
  ['home.example', 'https://home.example', true],
  ['HOME.example:443', undefined, true],
  ['127.0.0.1:7900', 'https://home.example', true],
  ['127.0.0.1:7900', 'http://127.0.0.1:7900', false],
  ['home.example', 'http://home.example', undefined],
  ['home.example', 'http://127.0.0.1:7900', undefined],
  ['home.example:8443', undefined, undefined],
  ['home.example.evil.example', 'https://home.example', undefined],
  ['127.0.0.1:7900', 'null', undefined],
  [undefined, undefined, undefined],
])('Host %s with Origin %s is remote: %s', (host, origin, remote) => {
  expect(routeOf('/p/token/', { host, origin }, 7900, 'https://home.example/p/')?.remote).toBe(remote);
  expect(routeOf('/p/token/', { host, origin }, 7900)?.remote).toBe(remote === false ? false : undefined);
});
