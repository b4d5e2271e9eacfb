import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { addressOf, linkOf } from '../src/core/page/address.ts';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';
import { startSite } from './support/site.js';

const HTML = { 'content-type': 'text/html' };
const answer = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);

const shared = sharePillion({
  '/a': '<title>A</title><h1>First</h1><p>Some prose</p><button>Order rye</button>',
  '/b': '<h1>Second</h1>',
  '/never': () => {},
  '/stalls': () => {},
  '/empty': answer(204),
  '/bare-500': answer(500, HTML),
  '/file': answer(200, { 'content-disposition': 'attachment; filename="rain.csv"' }, 'day,mm'),
  '/paper': answer(200, { 'content-type': 'application/pdf' }, '%PDF-1.4'),
  '/private': answer(401, { 'www-authenticate': 'Basic realm="staff"' }),
  '/moved': answer(302, { location: '/by-script' }),
  '/by-script': '<script>location.replace("/by-timer")</script>',
  '/by-timer': '<p>Redirecting…</p><script>setTimeout(() => location.replace("/by-meta"), 150)</script>',
  '/by-meta': '<meta http-equiv="refresh" content="0;url=/b"><a href="/b">Go on</a>',
  '/loading': '<h1>Harbour</h1><img src="/never"><a href="/a">Home</a>',
  '/asks': '<script>document.title = confirm("Restore?") || confirm("Sure?")</script><h1>Bakery</h1>',
  '/nags': '<script>for (;;) alert("Again")</script>',
  '/guarded': '<button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>',
  '/cache': (request, response) => response.writeHead(200, HTML).end(`<h1>${request.headers['cache-control']}</h1>`),
});

async function start() {
  const lane = await shared.lane();
  const go = (url, args) => lane.text('navigate', { url: url.startsWith('/') ? shared.site.url(url) : url, ...args });
  return { lane, go, act: (...steps) => lane.text('act', { steps }) };
}

describe('addresses', () => {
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
});

test('goes back, forward and within a document, and says where the history ends', async () => {
  const { go } = await start();
  expect(await go(` localhost:${shared.site.port}/a`)).toContain(`"A" "${shared.site.url('/a', 'localhost')}"\npage`);
  expect((await failure(go('back'))).line).toMatch(/NAVIGATION_FAILED.* no page to go back to/);
  await go('/b');
  expect(await go('/b#end')).toMatch(/\/b#end"\npage\n.*Second/);
  expect(await go('back')).toMatch(/\/b"\npage\n.*Second/);
  expect(await go('back', { query: 'rye' })).toContain('button "Order rye"');
  expect(await go('forward')).toContain('Second');
  expect(await go('forward')).toContain('#end');
  expect((await failure(go('forward'))).code).toBe('NAVIGATION_FAILED');
});

test('hardReload passes the cache by', async () => {
  const { go } = await start();
  await go('/cache');
  expect(await go('reload')).toContain('"max-age=0"');
  expect(await go('hardReload')).toContain('"no-cache"');
});

test('follows redirects of every kind', async () => {
  const { go } = await start();
  expect(await go('/moved')).toMatch(/\/b"\npage\n.*Second/);
});

test('opens a file only in the allowed folders', async () => {
  const { go } = await start();
  const file = path.join(shared.pillion.folder, 'é note.html');
  fs.writeFileSync(file, '<h1>Mine</h1>');
  expect(await go(pathToFileURL(file).href)).toContain('Mine');
  expect((await failure(go(import.meta.url))).code).toBe('PATH_NOT_ALLOWED');
  expect((await failure(go('file://localhost/a%2Fb'))).code).toBe('BAD_ARGUMENT');
  expect((await failure(go('javascript:document.write(1)'))).code).toBe('REFUSED');
});

test('reports an error page with its status, and fails if nothing answers', async () => {
  const { go } = await start();
  expect(await go('/missing')).toMatch(/^status 404\npage\n"Not found"/m);
  expect(await go('/bare-500')).toMatch(/^status 500$/m);
  expect(await go('/private')).toMatch(/^blocked .*"kind":"login"/m);
  const gone = await startSite();
  gone.close();
  expect((await failure(go(gone.url()))).line).toMatch(/NAVIGATION_FAILED.*ERR_CONNECTION_REFUSED/);
  expect(await go('/b')).not.toMatch(/status|unreachable/);
});

test('says how to get at a PDF', async () => {
  const { go } = await start();
  expect(await go('/paper')).toMatch(/^pdf -- .*download/m);
  expect(await go('/b')).not.toMatch(/^pdf/m);
});

test('a download or an empty answer leaves a page that is still loading in place', async () => {
  const { go } = await start();
  expect(await go('/loading')).not.toContain('unsettled');
  expect(await go('/file')).toMatch(/^download ".*rain\.csv"\npage\n.*Harbour/m);
  expect(await go('/empty')).toMatch(/^status 204 -- .*\npage\n.*Harbour/m);
});

test('passes on a dialog that opens while loading, and leaves one that is in the way', async () => {
  const { go, act } = await start();
  expect(await go('/asks')).toMatch(/\ndialog confirm "Restore\?"$/);
  expect(await act({ do: 'dialog', accept: true })).toMatch(/^tab t\d+ "true".*\npage\n.*Bakery/);
  await go('/asks');
  expect(await go('/b')).toMatch(/dismissed the confirm.*\npage\n.*Second/);
  await go('/nags');
  expect((await failure(go('/b'))).line).toMatch(/TAB_UNRESPONSIVE.*one dialog after another/);
});

test('lets the caller answer beforeunload either way', async () => {
  const { go, act } = await start();
  await go('/guarded');
  await act({ do: 'click', selector: 'button' });
  expect(await go('/b')).toMatch(/\ndialog beforeunload ""$/);
  expect(await act({ do: 'dialog', accept: false })).toMatch(/guarded"\nchanges$/);
  await go('/b');
  expect(await act({ do: 'dialog', accept: true })).toMatch(/\npage\n.*Second/);
});

test('replaces a navigation that has stalled', async () => {
  const { lane, go } = await start();
  await go('/a');
  await lane.call('evaluate', { expression: 'void setTimeout(() => (location = "/stalls"))' });
  await shared.site.saw('/stalls');
  expect(await go('/b')).toContain('Second');
});

test('revives a tab that loops', async () => {
  const { lane, go } = await start();
  await go('/a');
  const expression = 'void setTimeout(() => { navigator.sendBeacon("/looping"); for (;;); })';
  await lane.call('evaluate', { expression });
  await shared.site.saw('/looping');
  expect(await go('reload')).toMatch(/ended the page's own code.*\npage\n.*First/);
});

test('revives a tab that has crashed', async () => {
  const { lane, go } = await start();
  await go('/a');
  await lane.run(`const crashed = page.waitForEvent('crash');
    (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
    await crashed;`);
  expect(await go('reload')).toMatch(/had crashed.*\npage\n.*First/);
});
