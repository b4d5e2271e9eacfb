import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { click } from '../../../../support/input.js';
import { respond } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { startSite } from '../../../../support/site.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/a': '<title>A</title><h1>First</h1><p>Some prose</p><button>Order rye</button>',
  '/b': '<h1>Second</h1>',
  '/never': () => {},
  '/stalls': () => {},
  '/empty': respond('', { status: 204 }),
  '/bare-500': respond('', { status: 500 }),
  '/file': respond('day,mm', {
    type: 'text/csv',
    headers: { 'content-disposition': 'attachment; filename="rain.csv"' },
  }),
  '/paper': respond('%PDF-1.4', { type: 'application/pdf' }),
  '/private': respond('', { status: 401, headers: { 'www-authenticate': 'Basic realm="staff"' } }),
  '/moved': respond('', { status: 302, headers: { location: '/by-script' } }),
  '/by-script': '<script>location.replace("/by-timer")</script>',
  '/by-timer': '<p>Redirecting…</p><script>setTimeout(() => location.replace("/by-meta"), 150)</script>',
  '/by-meta': '<meta http-equiv="refresh" content="0;url=/b"><a href="/b">Go on</a>',
  '/loading': '<h1>Harbour</h1><img src="/never"><a href="/a">Home</a>',
  '/asks': '<script>document.title = confirm("Restore?") || confirm("Sure?")</script><h1>Bakery</h1>',
  '/nags': '<script>for (;;) alert("Again")</script>',
  '/guarded': '<button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>',
  '/cache': (request, response) => respond(`<h1>${request.headers['cache-control']}</h1>`)(request, response),
});
const url = (...where) => shared.site.url(...where);

describe('addresses', () => {
  test('a local address needs no scheme', async () => {
    const lane = await shared.lane();
    expect(await lane.open(` localhost:${shared.site.port}/a`)).toContain(`"A" "${url('/a', 'localhost')}"\npage`);
  });

  test('a file in an allowed folder is opened', async () => {
    const file = path.join(shared.pillion.folder, 'é note.html');
    fs.writeFileSync(file, '<h1>Mine</h1>');
    expect(await (await shared.lane()).open(pathToFileURL(file).href)).toContain('Mine');
  });

  test.for([
    ['a file outside the allowed folders', 'PATH_NOT_ALLOWED', import.meta.url],
    ['a file URL that is no path', 'BAD_ARGUMENT', 'file://localhost/a%2Fb'],
    ['a javascript: URL', 'REFUSED', 'javascript:document.write(1)'],
  ])('%s fails with %s', async ([, code, address]) => {
    expect((await failure((await shared.lane()).open(address))).code).toBe(code);
  });
});

describe('history', () => {
  test('back fails on the first page', async () => {
    const lane = await shared.laneAt('/a');
    expect((await failure(lane.open('back'))).line).toMatch(/NAVIGATION_FAILED.* no page to go back to/);
  });

  thorough('back and forward move between documents and within one, as far as the last entry', async () => {
    const lane = await shared.laneAt('/a');
    await lane.open(url('/b'));
    expect(await lane.open(url('/b#end'))).toMatch(/\/b#end"\npage\n.*Second/);
    expect(await lane.open('back')).toMatch(/\/b"\npage\n.*Second/);
    expect(await lane.text('navigate', { url: 'back', query: 'rye' })).toContain('button "Order rye"');
    expect(await lane.open('forward')).toContain('Second');
    expect(await lane.open('forward')).toContain('#end');
    expect((await failure(lane.open('forward'))).code).toBe('NAVIGATION_FAILED');
  });

  test('back returns to the previous page', async () => {
    const lane = await shared.laneAt('/a');
    await lane.open(url('/b'));
    expect(await lane.open('back')).toMatch(/\/a"\npage\n.*First/);
  });

  test('reload revalidates the cache, and hardReload bypasses it', async () => {
    const lane = await shared.laneAt('/cache');
    expect(await lane.open('reload')).toContain('"max-age=0"');
    expect(await lane.open('hardReload')).toContain('"no-cache"');
  });
});

describe('responses', () => {
  test('redirects by status, script, timer and meta refresh are all followed', async () => {
    expect(await (await shared.lane()).open(url('/moved'))).toMatch(/\/b"\npage\n.*Second/);
  });

  test.for([
    ['an error page is reported with its status', '/missing', /^status 404\npage\n"Not found"/m],
    ['an error with no body is reported with its status', '/bare-500', /^status 500$/m],
    ['HTTP authentication is reported as a login wall', '/private', /^blocked .*"kind":"login"/m],
  ])('%s', async ([, where, pattern]) => {
    const lane = await shared.lane();
    expect(await lane.open(url(where))).toMatch(pattern);
    expect(await lane.open(url('/b'))).not.toMatch(/status|blocked/);
  });

  test('a refused connection fails the call, and is not mentioned by the next', async () => {
    const lane = await shared.lane();
    const gone = await startSite();
    gone.close();
    expect((await failure(lane.open(gone.url()))).line).toMatch(/NAVIGATION_FAILED.*ERR_CONNECTION_REFUSED/);
    expect(await lane.open(url('/b'))).not.toMatch(/status|unreachable/);
  });

  thorough('a PDF is reported with advice to read it', async () => {
    const lane = await shared.lane();
    expect(await lane.open(url('/paper'))).toMatch(/^pdf -- .*read/m);
    expect(await lane.open(url('/b'))).not.toMatch(/^pdf/m);
  });

  thorough.for([
    ['a download', '/file', /^download ".*rain\.csv"\npage\n.*Harbour/m],
    ['status 204', '/empty', /^status 204 -- .*\npage\n.*Harbour/m],
  ])('%s leaves the tab on its page, even one that is still loading', async ([, where, pattern]) => {
    const lane = await shared.lane();
    expect(await lane.open(url('/loading'))).not.toContain('unsettled');
    expect(await lane.open(url(where))).toMatch(pattern);
  });
});

describe('dialogs', () => {
  const answer = (lane, accept) => lane.text('act', { steps: [{ do: 'dialog', accept }] });

  test('one that opens during loading is reported, and the page goes on when it is answered', async () => {
    const lane = await shared.lane();
    expect(await lane.open(url('/asks'))).toMatch(/\ndialog confirm "Restore\?"$/);
    expect(await answer(lane, true)).toMatch(/^tab t\d+ "true".*\npage\n.*Bakery/);
  });

  test('one that is open is dismissed by the next navigation', async () => {
    const lane = await shared.laneAt('/asks');
    expect(await lane.open(url('/b'))).toMatch(/dismissed the confirm.*\npage\n.*Second/);
  });

  thorough('an endless series of them fails the next navigation', async () => {
    const lane = await shared.laneAt('/nags');
    expect((await failure(lane.open(url('/b')))).line).toMatch(/TAB_UNRESPONSIVE.*one dialog after another/);
  });

  test('beforeunload is left for the caller, who can stay or leave', async () => {
    const lane = await shared.laneAt('/guarded');
    await lane.text('act', { steps: [click()] });
    expect(await lane.open(url('/b'))).toMatch(/\ndialog beforeunload ""$/);
    expect(await answer(lane, false)).toMatch(/guarded"\nchanges\nnothing changed$/);
    await lane.open(url('/b'));
    expect(await answer(lane, true)).toMatch(/\npage\n.*Second/);
  });
});

describe('recovery', () => {
  test('a navigation that has stalled is replaced', async () => {
    const lane = await shared.laneAt('/a');
    await lane.call('evaluate', { expression: 'void setTimeout(() => (location = "/stalls"))' });
    await shared.site.saw('/stalls');
    expect(await lane.open(url('/b'))).toContain('Second');
  });

  thorough('a script that loops is ended', async () => {
    const lane = await shared.laneAt('/a');
    const expression = 'void setTimeout(() => { navigator.sendBeacon("/looping"); for (;;); })';
    await lane.call('evaluate', { expression });
    await shared.site.saw('/looping');
    expect(await lane.open('reload')).toMatch(/ended the page's own code.*\npage\n.*First/);
  });

  thorough('a tab that has crashed is revived', async () => {
    const lane = await shared.laneAt('/a');
    await lane.run(`const crashed = page.waitForEvent('crash');
    (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
    await crashed;`);
    expect(await lane.open('reload')).toMatch(/had crashed.*\npage\n.*First/);
  });
});
