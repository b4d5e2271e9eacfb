import { once } from 'node:events';
import fs from 'node:fs';
import harValidator from 'har-validator';
import { describe, expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { waitForReply } from '../../../../../support/logs.js';
import { fileOf, openPage, respond } from '../../../../../support/pages.js';
import { failure } from '../../../../../support/pillion.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const script = (source, headers) => respond(source, { type: 'text/javascript', headers });
const json = (value, headers) => respond(JSON.stringify(value), { type: 'application/json', headers });

const shared = sharePillion({
  '/ok': json({ ok: true }),
  '/hop': (_, response) => response.writeHead(302, { location: '/ok?hopped', 'x-hop': 'first' }).end('hop'),
  '/cached.js': script('', { 'cache-control': 'max-age=600' }),
  '/session': json({ user: 'Ann', access_token: 'LEAK-answer' }, { 'set-cookie': 'sid=LEAK-cookie; HttpOnly' }),
  '/idle.js': script(''),
  '/drop': (request) => request.socket.destroy(),
  '/inner.js': script('fetch("/ok?nested").then((r) => r.text()).then(() => postMessage(0))'),
  '/worker.js': script(
    'fetch("/ok?worker").then((r) => r.text()).then(() => { new Worker("/inner.js").onmessage = () => postMessage(0) })',
  ),
  '/shared.js': script(
    'onconnect = ({ ports: [port] }) => { port.onmessage = () => fetch("/ok?shared").then(() => port.postMessage(0)) }',
  ),
  '/framed': '<script>fetch("/ok?frame").then((r) => r.text()).then(() => parent.postMessage(0, "*"))</script>',
  '/landing': '<title>Landed</title>',
  '/untitled': 'hello',
});

const url = (...where) => shared.site.url(...where);
const lineWith = (text, part) =>
  text.split('\n').find((line) => /^r\d/.test(line) && line.includes(part)) ?? `no ${part} in\n${text}`;
const idOf = (text, part) => lineWith(text, part).split(' ')[0];
const detailOf = (page, log, part) => page.text('traffic', { request: idOf(log, part) });

/** Defines `message(target)` in an expression, which resolves when that window, worker or socket gets one. */
const MESSAGE = 'const message = (target) => new Promise((resolve) => { target.onmessage = resolve });';

/** Saves the lane's traffic as HAR, and checks the file against the HAR schema. */
async function saveHar(page, args) {
  const text = fs.readFileSync(fileOf(await page.text('traffic', { saveTo: 'out.har', ...args })), 'utf8');
  return { text, entries: (await harValidator.har(JSON.parse(text))).log.entries };
}

describe('what is recorded', () => {
  test("a cross-site frame's requests, with their bodies", async () => {
    const page = await openPage(shared, `<iframe src="${url('/framed', 'localhost')}"></iframe>`);
    const log = await waitForReply(page, 'traffic', /GET 200 fetch \d+B \d+ms .*\?frame/);
    expect(log).toMatch(
      /^traffic \d+ requests [\d.]+k?B\nby type: .*fetch 1 .*\nby host: .*"localhost:\d+" 2 .*\nby status: 200 \d+/m,
    );
    expect(lineWith(log, '/framed')).toMatch(/GET 200 document \d+B \d+ms .* from=frame$/);
    expect(lineWith(log, '?frame')).toMatch(/GET 200 fetch .* from=frame$/);
    expect(await detailOf(page, log, '?frame')).toContain(' body "{\\"ok\\":true}"');
    await saveHar(page);
  });

  test("the requests of a worker and of that worker's own worker, with their bodies", async () => {
    const page = await openPage(shared, '');
    await page.evaluate(`${MESSAGE} void (await message(new Worker('/worker.js')))`);
    const log = await waitForReply(page, 'traffic', /GET 200 fetch \d+B \d+ms .*\?nested/);
    for (const query of ['?worker', '?nested']) expect(lineWith(log, query)).toMatch(/GET 200 fetch .* from=worker$/);
    expect(await detailOf(page, log, '?worker')).toContain(' body "{\\"ok\\":true}"');
    await saveHar(page);
  });

  thorough("a shared worker's requests, beside a service worker, which is left to run", async () => {
    const page = await openPage(shared, '');
    await page.evaluate(`void (await navigator.serviceWorker.register('/idle.js', { scope: '/elsewhere/' }))`);
    // Chrome cannot pause a shared worker at its start, so its first requests are missed. This one keeps fetching.
    await page.evaluate(
      `const { port } = new SharedWorker('/shared.js'); (port.onmessage = () => setTimeout(() => port.postMessage(0), 50))()`,
    );
    await waitForReply(page, 'traffic', /\?shared" from=worker/);
  });

  test('each hop of a redirect, with its own headers and body', async () => {
    const page = await openPage(shared, '');
    await page.evaluate(`(await fetch('/hop')).text()`);
    const log = await waitForReply(page, 'traffic', /GET 200 fetch \d+B \d+ms .*\?hopped/);
    expect(lineWith(log, '/hop')).toMatch(new RegExp(`GET 302 fetch .* to=${idOf(log, '?hopped')}$`));
    expect(await detailOf(page, log, '/hop')).toMatch(/"x-hop: first"(?![\s\S]* body)/);
    const hopped = await detailOf(page, log, '?hopped');
    expect(hopped).toContain(' body "{\\"ok\\":true}"');
    expect(hopped).not.toContain('x-hop');

    const { entries } = await saveHar(page, { match: 'hop' });
    expect(entries.map(({ response }) => response)).toMatchObject([
      { status: 302, redirectURL: url('/ok?hopped') },
      { content: { text: '{"ok":true}', mimeType: 'application/json' } },
    ]);
  });

  test('failed requests and data URLs', async () => {
    const page = await openPage(shared, '');
    await page.evaluate(`await (await fetch('/missing?a=|')).text();
      await fetch('data:image/gif;base64,R0lGODlhAQABAAAAACw=');
      await fetch('/drop').catch(() => {});`);
    const log = await waitForReply(page, 'traffic', /error=/);
    expect(lineWith(log, '/drop')).toMatch(/GET failed fetch .* error="net::ERR_EMPTY_RESPONSE"$/);
    expect(lineWith(log, 'data:')).toContain('"data:image/gif;base64,… (20 more)"');
    const failed = await page.text('traffic', { type: 'failed', match: 'get 4xx MISS*a=' });
    expect(failed.match(/^r\d+/gm)).toEqual([idOf(log, '/missing')]);
    const { entries } = await saveHar(page);
    expect(entries.map(({ request }) => request.url)).toEqual(
      expect.arrayContaining([url('/missing?a=%7C'), url('/drop')]),
    );
  });

  test('a response from the cache, which stays on', async () => {
    const page = await openPage(shared, '<script src="/cached.js"></script>');
    await page.text('traffic', { clear: true });
    await page.open(`${page.url}?again`);
    expect(lineWith(await page.text('traffic'), '/cached.js')).toContain('via=cache');
    expect(shared.site.requests.filter((each) => each === '/cached.js')).toHaveLength(1);
  });

  test('large bodies, redacted, also after the tab has moved to another site', async () => {
    const page = await openPage(shared, '');
    await page.evaluate(
      `(await fetch('/ok?large', { method: 'POST', body: JSON.stringify({ password: 'LEAK-body', item: 'lamp', pad: 'x '.repeat(40000) }) })).text()`,
    );
    await page.open(url('/landing', 'localhost'));
    const detail = await detailOf(page, await page.text('traffic'), '?large');
    expect(detail).toMatch(/lamp.*… \(79\d+ more\).* body "\{\\"ok/s);
    expect(detail + (await saveHar(page)).text).not.toContain('LEAK');
  });
});

describe('a WebSocket', () => {
  async function openWithSocket() {
    const sockets = new WebSocketServer({ port: 0, host: '127.0.0.1' });
    onTestFinished(() => sockets.close());
    sockets.on('connection', (socket) => socket.on('message', () => socket.send('{"hello":1,"token":"LEAK-socket"}')));
    await once(sockets, 'listening');
    const page = await openPage(shared, '');
    await page.evaluate(`${MESSAGE}
      window.socket = new WebSocket('ws://127.0.0.1:${sockets.address().port}/live');
      socket.onopen = () => socket.send(new Uint8Array(3));
      void (await message(socket))`);
    return { page, log: await waitForReply(page, 'traffic', /GET 101 websocket .* messages=2$/m) };
  }

  test('is listed and saved with its messages, which are redacted', async () => {
    const { page, log } = await openWithSocket();
    expect(await detailOf(page, log, '/live')).toContain(
      'sent binary 3B\nreceived "{\\"hello\\":1,\\"token\\":\\"[redacted]\\"}"',
    );
    const { text, entries } = await saveHar(page, { type: 'WebSocket' });
    expect(entries.map((entry) => entry._webSocketMessages.length)).toEqual([2]);
    expect(text).not.toContain('LEAK');
  });

  thorough('that is still open is listed again with its next message after clear', async () => {
    const { page } = await openWithSocket();
    await page.text('traffic', { clear: true });
    await page.evaluate("socket.send('again')");
    await waitForReply(page, 'traffic', /GET 101 websocket .* messages=2$/m);
  });
});

test('clear empties the log, even of the requests that a filter left out', async () => {
  const page = await openPage(shared, '');
  const log = await page.text('traffic');
  expect(await page.text('traffic', { match: 'nothing', clear: true })).toContain('traffic 0 requests');
  expect(await page.text('traffic', { type: 'document' })).toContain('traffic 0 requests');
  expect((await failure(detailOf(page, log, page.url))).code).toBe('NOT_FOUND');
});

describe('redaction', () => {
  test('covers addresses, headers, cookies and bodies, in replies, in HAR and for match', async () => {
    const page = await openPage(shared, '');
    await page.evaluate(`
      await (await fetch('/session')).text();
      const headers = { authorization: 'Bearer LEAK-header', 'x-note': 'plain' };
      const body = JSON.stringify({ password: 'LEAK-body', item: 'lamp' });
      await (await fetch('/session?api_key=LEAK-query&q=lamp', { method: 'POST', headers, body })).text();
      const form = new FormData();
      form.append('secret', 'LEAK-part');
      form.append('title', 'Lamp');
      await (await fetch('/ok?parts', { method: 'POST', body: form })).text();`);
    await page.open(url('/landing?token=LEAK-head', 'localhost'));
    const log = await page.text('traffic');
    const [post, parts] = [await detailOf(page, log, 'q=lamp'), await detailOf(page, log, '?parts')];
    for (const line of [
      '"cookie: sid=[redacted]"',
      '"authorization: Bearer [redacted]"',
      '"x-note: plain"',
      '"set-cookie: sid=[redacted]; HttpOnly"',
      '\\"item\\":\\"lamp\\"',
      '\\"user\\":\\"Ann\\"',
    ])
      expect(post).toContain(line);
    expect(parts).toContain('Lamp');
    const { text, entries } = await saveHar(page, { match: 'POST' });
    expect(entries[0].request.cookies).toEqual([{ name: 'sid', value: '[redacted]' }]);
    expect([log, post, parts, text].join()).not.toContain('LEAK');
    expect(await page.text('traffic', { match: 'LEAK-query' })).toContain('traffic 0 requests');
  });

  async function expectNoLeak([, enter]) {
    const page = await openPage(
      shared,
      '<form action="/landing" onsubmit="console.log(`sending`, btoa(x.value))"><input type=password id=x name=x><button>Go</button></form>',
    );
    await enter(page, 'my LEAK&word');
    const [log, messages] = [await page.text('traffic'), await page.text('console')];
    expect(lineWith(log, '/landing')).toContain('/landing?x=[redacted]"');
    expect(messages).toContain('"sending [redacted]"');
    expect(log + messages).not.toContain('LEAK');
  }

  test.for([
    ['fill', (page, text) => page.act({ do: 'fill', selector: 'input', text }, { do: 'click', selector: 'button' })],
  ])('removes a password entered by %s from both logs, under any name', expectNoLeak);

  thorough.for([
    ['type', (page, text) => page.act({ do: 'type', selector: 'input', text: `${text}\n` })],
    [
      'a script',
      (page, text) =>
        page.run(
          `await page.fill('input', '${text}'); await page.click('button'); await page.waitForURL('**/landing*')`,
        ),
    ],
    [
      'the page',
      (page, text) => page.evaluate(`x.value = '${text}'`).then(() => page.act({ do: 'click', selector: 'button' })),
    ],
  ])('removes a password entered by %s from both logs, under any name', expectNoLeak);

  test('covers the title in the head, whether the page set it or it is the address', async () => {
    const page = await openPage(shared, '<input type=password oninput="document.title = `Hello ` + value">');
    const titles = () =>
      Promise.all(['traffic', 'console'].map(async (tool) => /^tab t\d+ "(.*?)" "/.exec(await page.text(tool))[1]));
    await page.act({ do: 'fill', selector: 'input', text: 'my LEAK&word' });
    await expect.poll(titles).toEqual(Array(2).fill('Hello [redacted]'));
    await page.text('navigate', { url: url('/untitled?token=LEAK') });
    expect(await titles()).toEqual(Array(2).fill(`127.0.0.1:${shared.site.port}/untitled?token=[redacted]`));
  });
});

describe("a lane's logs", () => {
  test("hold only its own tabs' requests, and give those of the call's tab", async () => {
    const [page, other] = [await openPage(shared, 'one'), await openPage(shared, 'two')];
    await page.text('navigate', { url: url('/landing'), tab: 'new' });
    const second = await page.text('traffic');
    expect(second).toContain(`other tabs: ${page.tab} `);
    expect(second).not.toContain(page.url);
    expect(await page.text('traffic', { tab: page.tab })).toContain('document');
    expect(await other.text('traffic')).not.toContain('landing');
  });

  thorough('drop their oldest entries when they are full', async () => {
    const [page, other] = [await openPage(shared, 'one'), await openPage(shared, 'two')];
    await page.evaluate(`for (let n = 0; n < 1100; n++) { fetch('data:,' + n); console.log(n, 'x'.repeat(2000)) }`);
    const log = await waitForReply(page, 'traffic', /^dropped 1\d\d older requests/m);
    expect(log).toMatch(/^more \d+ earlier -- /m);
    const messages = await page.text('console');
    expect(messages).toMatch(
      /^console 49\d messages\ndropped 60\d older messages.*\nmore \d+ earlier[\s\S]*"1099 x+… \(\d+ more\)"[^\n]*$/m,
    );
    expect(await other.text('traffic')).not.toContain('data:');
  });

  thorough('go on after Chrome has been made to forget the requests of a long-lived document', async () => {
    const [page, offline] = [await openPage(shared, 'one'), await openPage(shared, 'two')];
    await offline.act({ do: 'emulate', offline: true });
    const flood = `for (let n = 0; n < 5000; n++) await fetch('data:,');`;
    await offline.evaluate(flood);
    await page.evaluate(
      `${flood} await (await fetch('/ok?before', { method: 'POST', body: 'x '.repeat(150000) })).text()`,
    );
    const detail = async (part) => ({ request: idOf(await waitForReply(page, 'traffic', part), part) });
    // Only the renderer holds a request body of this size, so its loss shows that Chrome has forgotten the request.
    expect(await waitForReply(page, 'traffic', 'Chrome does not hold it', await detail('?before'))).toContain(
      '\\"ok\\":true',
    );
    await page.evaluate(`await (await fetch('/session?after')).text()`);
    await page.text('navigate', { url: url('/landing', 'localhost') });
    expect(await page.text('traffic', await detail('?after'))).toMatch(/set-cookie: sid=.*Ann/s);
    expect(await offline.evaluate(`fetch('/ok').then(() => 'online', () => 'offline')`)).toBe('offline');
  });

  test('record nothing while the person has control', async () => {
    const held = shared.site.hold('/signal');
    const last = shared.site.hold('/private-end');
    const page = await openPage(shared, 'hello');
    await page.evaluate(
      `void fetch('/signal').then(async () => { console.log('private'); await fetch('/ok?private'); window.last = fetch('/private-end') })`,
    );
    const signal = await held;
    const { url: link } = await page.call('showBrowser');
    const viewer = new WebSocket(`${link.replace('http', 'ws')}socket`);
    onTestFinished(() => viewer.close());
    await expect.poll(async () => (await page.call('showBrowser')).state).toBe('awaitingClose');
    signal.end();
    const late = await last;
    await page.call('hideBrowser');
    late.writeHead(404).end();
    await page.evaluate(`await last; console.log('public'); void (await fetch('/ok?public'))`);
    const logs = (await page.text('traffic')) + (await page.text('console'));
    expect(logs).toMatch(/\?public"[\s\S]*info "public"/);
    expect(logs).not.toContain('private');
  });
});
