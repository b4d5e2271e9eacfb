import { expect, test } from 'vitest';
import { addressOf, linkOf } from '../../../../src/core/page/address.ts';

test.each([
  ['localhost:3000/x', 'http://localhost:3000/x'],
  ['  127.0.0.1:8080 ', 'http://127.0.0.1:8080/'],
  ['[::1]:81/a b', 'http://[::1]:81/a%20b'],
  ['app.localhost', 'http://app.localhost/'],
  ['example.test:8443?q=a:b', 'https://example.test:8443/?q=a:b'],
  ['localhost.example.test', 'https://localhost.example.test/'],
  ['//example.test/x', 'https://example.test/x'],
  ['HTTP://Example.test', 'http://example.test/'],
  ['about:blank', 'about:blank'],
])('%s means %s', (given, meant) => expect(addressOf(given).href).toBe(meant));

test.each([
  'javascript:alert(1)',
  ' JaVa\tScRi\npt:alert(1)',
  '\u0001javascript:1',
  'javascript:1/alert(1)',
  'view-source:file:///notes.txt',
  'blob:file:///notes.txt',
  'filesystem:file:///temporary/notes.txt',
  'chrome://settings',
  'about:settings',
  'mailto:ann@example.test',
])('%j is refused', (given) => expect(() => addressOf(given)).toThrow('[REFUSED]'));

test.each(['', 'two words', '/notes.txt', 'http://'])('%j is no address', (given) =>
  expect(() => addressOf(given)).toThrow('[BAD_ARGUMENT] url:'),
);

test('a link may be relative', () => {
  expect(linkOf('q1.pdf', 'https://example.test/files/').href).toBe('https://example.test/files/q1.pdf');
  expect(linkOf('localhost:81/q1.pdf', 'https://example.test/').href).toBe('http://localhost:81/q1.pdf');
});
