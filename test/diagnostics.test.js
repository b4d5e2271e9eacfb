import fs from 'node:fs';
import path from 'node:path';
import harValidator from 'har-validator';
import { describe, expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { openPage } from './support/pages.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';
import { thorough } from './support/thorough.js';

const answer = (type, body, headers) => (_, response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(body);
const script = (source) => answer('text/javascript', source);
const json = (value, headers) => answer('application/json', JSON.stringify(value), headers);

const shared = sharePillion(
  {
    '/ok': json({ ok: true }),
    '/hop': (_, response) => response.writeHead(302, { location: '/ok?hopped', 'x-hop': 'first' }).end('hop'),
    '/cached.js': answer('text/javascript', '', { 'cache-control': 'max-age=600' }),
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
    '/noisy.js': script('console.log("in worker", { n: 1 });\nthrow new Error("worker broke")'),
    '/noisy': '<script>console.warn("in frame", { n: 2 });\nnull.x</script>',
    '/landing': '<title>Landed</title>',
    '/untitled': 'hello',
  },
  { PILLION_WEBMCP: '1' },
);

const url = (...where) => shared.site.url(...where);
const lineWith = (text, part) =>
  text.split('\n').find((line) => /^r\d/.test(line) && line.includes(part)) ?? `no ${part} in\n${text}`;
const idOf = (text, part) => lineWith(text, part).split(' ')[0];

/** Asks until the reply has this. The network's events may trail the page's own. */
async function once(page, tool, pattern, args) {
  let reply;
  await expect.poll(async () => (reply = await page.text(tool, args)), { timeout: 20_000 }).toMatch(pattern);
  return reply;
}

async function saveHar(page, args) {
  await page.text('traffic', { saveTo: 'out.har', ...args });
  const text = fs.readFileSync(path.join(shared.pillion.folder, 'out.har'), 'utf8');
  return { text, entries: (await harValidator.har(JSON.parse(text))).log.entries };
}

describe('traffic', () => {
  test('covers frames, workers, redirects and WebSockets, and gives them as HAR', async () => {
    const sockets = new WebSocketServer({ port: 0, host: '127.0.0.1' });
    onTestFinished(() => sockets.close());
    sockets.on('connection', (socket) => socket.on('message', () => socket.send('{"hello":1,"token":"LEAK-socket"}')));
    await new Promise((listening) => sockets.on('listening', listening));
    const page = await openPage(shared, '<script src="/cached.js"></script>');
    await page.evaluate(`
      const heard = (target) => new Promise((resolve) => { target.onmessage = resolve });
      document.body.insertAdjacentHTML('beforeend', '<iframe src="${url('/framed', 'localhost')}"></iframe>');
      window.socket = new WebSocket('ws://127.0.0.1:${sockets.address().port}/live');
      socket.onopen = () => socket.send(new Uint8Array(3));
      window.port = new SharedWorker('/shared.js').port;
      await Promise.all([heard(window), heard(new Worker('/worker.js')), heard(socket)]);
      await navigator.serviceWorker.register('/idle.js', { scope: '/elsewhere/' });
      await (await fetch('/hop')).text();
      await (await fetch('/missing?a=|')).text();
      await fetch('data:image/gif;base64,R0lGODlhAQABAAAAACw=');
      await fetch('/drop').catch(() => {});`);
    await expect
      .poll(() => page.evaluate('port.postMessage(0)').then(() => page.text('traffic')), { timeout: 20_000 })
      .toMatch(/\?shared" from=worker/);

    const log = await once(page, 'traffic', /error=/);
    expect(log).toMatch(
      /^traffic \d+ requests [\d.]+kB\nby type: fetch \d+ \([\d.]+kB\), .*\nby host: "127.0.0.1:\d+" \d+ .*"localhost:\d+" 2 .*\nby status: 200 \d+/m,
    );
    expect(lineWith(log, '/framed')).toMatch(/GET 200 document \d+B \d+ms .* from=frame$/);
    expect(lineWith(log, '?frame')).toMatch(/GET 200 fetch .* from=frame$/);
    for (const query of ['?worker', '?nested']) expect(lineWith(log, query)).toMatch(/GET 200 fetch .* from=worker$/);
    expect(lineWith(log, '/hop')).toMatch(new RegExp(`GET 302 fetch .* to=${idOf(log, '?hopped')}$`));
    expect(lineWith(log, '/live')).toMatch(/GET 101 websocket .* messages=2$/);
    expect(lineWith(log, '/drop')).toMatch(/GET failed fetch .* error="net::ERR_EMPTY_RESPONSE"$/);
    expect(lineWith(log, 'data:')).toContain('"data:image/gif;base64,… (20 more)"');

    const detail = (part) => page.text('traffic', { request: idOf(log, part) });
    for (const part of ['?frame', '?worker', '?hopped'])
      expect(await detail(part)).toContain(' body "{\\"ok\\":true}"');
    expect(await detail('/hop')).toMatch(/"x-hop: first"(?![\s\S]* body)/);
    expect(await detail('?hopped')).not.toContain('x-hop');
    expect(await detail('/live')).toContain('sent binary 3B\nreceived "{\\"hello\\":1,\\"token\\":\\"[redacted]\\"}"');

    const listed = async (args) => (await page.text('traffic', args)).match(/^r\d+/gm) ?? [];
    expect(await listed({ type: 'WebSocket' })).toEqual([idOf(log, '/live')]);
    expect(await listed({ match: 'get 4xx MISS*a=' })).toEqual([idOf(log, '/missing')]);
    expect(await listed({ type: 'failed', match: '/drop' })).toEqual([idOf(log, '/drop')]);

    const { text, entries } = await saveHar(page);
    const entry = (end) => entries.find(({ request }) => request.url.endsWith(end));
    expect(entry('/hop').response).toMatchObject({ status: 302, redirectURL: url('/ok?hopped') });
    expect(entry('?hopped').response.content).toMatchObject({ text: '{"ok":true}', mimeType: 'application/json' });
    expect(entry('/live')._webSocketMessages).toHaveLength(2);
    expect(text).not.toContain('LEAK');

    expect(await page.text('traffic', { match: 'a=*miss', clear: true })).toContain('traffic 0 requests');
    await page.evaluate("socket.send('again')");
    await once(page, 'traffic', /GET 101 websocket .* messages=2$/m);
    await page.text('navigate', { url: `${page.url}?again` });
    const after = await page.text('traffic');
    expect(after).not.toContain('/hop');
    expect(lineWith(after, '/cached.js')).toContain('via=cache');
    expect(shared.site.requests.filter((each) => each === '/cached.js')).toHaveLength(1);
    expect((await failure(detail('/hop'))).code).toBe('NOT_FOUND');
  });

  test('redacts credentials, and keeps bodies across a navigation', async () => {
    const page = await openPage(shared, 'hello');
    await page.evaluate(`
      await (await fetch('/session')).text();
      const headers = { authorization: 'Bearer LEAK-header', 'x-note': 'plain' };
      const body = (size) => JSON.stringify({ password: 'LEAK-body', item: 'lamp', pad: 'x '.repeat(size) });
      await (await fetch('/session?api_key=LEAK-query&q=lamp', { method: 'POST', headers, body: body(1) })).text();
      await (await fetch('/ok?large', { method: 'POST', body: body(40000) })).text();
      const form = new FormData();
      form.append('secret', 'LEAK-part');
      form.append('title', 'Lamp');
      await (await fetch('/ok?parts', { method: 'POST', body: form })).text();`);
    await page.text('navigate', { url: url('/landing?token=LEAK-head', 'localhost') });
    const log = await page.text('traffic');
    const [post, large, parts] = await Promise.all(
      ['q=lamp', '?large', '?parts'].map((part) => page.text('traffic', { request: idOf(log, part) })),
    );
    for (const line of [
      '"cookie: sid=[redacted]"',
      '"authorization: Bearer [redacted]"',
      '"x-note: plain"',
      '"set-cookie: sid=[redacted]; HttpOnly"',
      '\\"item\\":\\"lamp\\"',
      '\\"user\\":\\"Ann\\"',
    ])
      expect(post).toContain(line);
    expect(large).toMatch(/lamp.*… \(79\d+ more\)/);
    expect(parts).toContain('Lamp');
    const { text, entries } = await saveHar(page, { match: 'POST' });
    expect(entries[0].request.cookies).toEqual([{ name: 'sid', value: '[redacted]' }]);
    expect([log, post, large, parts, text].join()).not.toContain('LEAK');
    expect(await page.text('traffic', { match: 'LEAK-query' })).toContain('traffic 0 requests');
  });

  test.for([
    ['fill', (page, text) => page.act({ do: 'fill', selector: 'input', text }, { do: 'click', selector: 'button' })],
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
  ])('a password entered by %s is in no log, under whatever name it is sent', async ([, enter]) => {
    const page = await openPage(
      shared,
      '<form action="/landing" onsubmit="console.log(`sending`, btoa(x.value))"><input type=password id=x name=x><button>Go</button></form>',
    );
    await enter(page, 'my LEAK&word');
    const [log, messages] = [await page.text('traffic'), await page.text('console')];
    expect(lineWith(log, '/landing')).toContain('/landing?x=[redacted]"');
    expect(messages).toContain('"sending [redacted]"');
    expect(log + messages).not.toContain('LEAK');
  });

  test("the head's title is redacted, whether it is the page's own or its address", async () => {
    const page = await openPage(shared, '<input type=password oninput="document.title = `Hello ` + value">');
    const titles = () =>
      Promise.all(['traffic', 'console'].map(async (tool) => /^tab t\d+ "(.*?)" "/.exec(await page.text(tool))[1]));
    await page.act({ do: 'fill', selector: 'input', text: 'my LEAK&word' });
    await expect.poll(titles).toEqual(Array(2).fill('Hello [redacted]'));
    await page.text('navigate', { url: url('/untitled?token=LEAK') });
    expect(await titles()).toEqual(Array(2).fill(`127.0.0.1:${shared.site.port}/untitled?token=[redacted]`));
  });

  test("is the lane's own, by tab, and bounded", async () => {
    const [page, other] = [await openPage(shared, 'one'), await openPage(shared, 'two')];
    const [first] = await page.call('listTabs');
    await page.text('navigate', { url: url('/landing'), tab: 'new' });
    const second = await page.text('traffic');
    expect(second).toContain(`other tabs: ${first.tab} `);
    expect(second).not.toContain(page.url);
    expect(await page.text('traffic', { tab: first.tab })).toContain(`document`);
    await page.evaluate(`
  
      for (let n = 0; n < 1100; n++) { fetch('data:,' + n); console.log(n, 'x'.repeat(2000)) }`);
    const log = await once(page, 'traffic', /^dropped 1\d\d older requests/m);
    expect(log).toMatch(/^more \d+ earlier -- /m);
    const messages = await page.text('console');
    expect(messages).toMatch(
      /^console 49\d messages\ndropped 60\d older messages.*\nmore \d+ earlier[\s\S]*"1099 x+… \(\d+ more\)"[^\n]*$/m,
    );
    expect(await other.text('traffic')).not.toMatch(/landing|data:/);
  });

  thorough("Chrome is made to forget a long-lived document's requests, and the log goes on", async () => {
    const [page, offline] = [await openPage(shared, 'one'), await openPage(shared, 'two')];
    await offline.act({ do: 'emulate', offline: true });
    const flood = `for (let n = 0; n < 5000; n++) await fetch('data:,');`;
    await offline.evaluate(flood);
    await page.evaluate(
      `${flood} await (await fetch('/ok?before', { method: 'POST', body: 'x '.repeat(150000) })).text()`,
    );
    const detail = async (part) => ({ request: idOf(await once(page, 'traffic', part), part) });
    // Only the renderer held a request's body of that size.
    expect(await once(page, 'traffic', 'Chrome does not hold it', await detail('?before'))).toContain('\\"ok\\":true');
    await page.evaluate(`await (await fetch('/session?after')).text()`);
    await page.text('navigate', { url: url('/landing', 'localhost') });
    expect(await page.text('traffic', await detail('?after'))).toMatch(/set-cookie: sid=.*Ann/s);
    expect(await offline.evaluate(`fetch('/ok').then(() => 'online', () => 'offline')`)).toBe('offline');
  });

  test('nothing is recorded while the person has control', async () => {
    let release;
    shared.site.pages['/signal'] = (_, response) => {
      release = () => response.end();
    };
    const page = await openPage(shared, 'hello');
    await page.evaluate(
      `void fetch('/signal').then(async () => { console.log('private'); await fetch('/ok?private'); fetch('/private-end') })`,
    );
    await shared.site.saw('/signal');
    const { url: link } = await page.call('showBrowser');
    const viewer = new WebSocket(`${link.replace('http', 'ws')}socket`);
    onTestFinished(() => viewer.close());
    await expect.poll(async () => (await page.call('showBrowser')).state).toBe('awaitingClose');
    release();
    await shared.site.saw('/private-end');
    await page.call('hideBrowser');
    await page.evaluate(`console.log('public'); void (await fetch('/ok?public'))`);
    const logs = (await page.text('traffic')) + (await page.text('console'));
    expect(logs).toMatch(/\?public"[\s\S]*info "public"/);
    expect(logs).not.toContain('private');
  });
});

describe('console', () => {
  const NOISY = `<script>console.log('first %s', 'of all', { a: 1, apiKey: 'LEAK' }, [1, 'b']);
console.debug('fine print'); console.log('token', 'LEAK'); for (const _ of 'abc') console.warn('again\\ntab t9');
Promise.reject(new TypeError('refused'));
throw new Error('broke')</script><img src="/missing.png">`;

  test('has messages and errors from the first moment, with their places', async () => {
    const page = await openPage(
      shared,
      `${NOISY}<script>new Worker('/noisy.js')</script><iframe src="${url('/noisy', 'localhost')}"></iframe>`,
    );
    const log = await once(page, 'console', /^(?=[\s\S]*worker broke)(?=[\s\S]*Cannot read)/);
    for (const line of [
      `info "first of all {a: 1, apiKey: '[redacted]'} [1, 'b']" at "${page.url}:1:32"`,
      `warning "again\\ntab t9" at "${page.url}:2:91" times=3`,
      `error "Uncaught Error: broke\\n    at ${page.url}:4:7" at "${page.url}:4:7"`,
      'error "Uncaught (in promise) TypeError: refused',
      `warning "in frame {n: 2}" at "${url('/noisy', 'localhost')}:1:32" from=frame`,
      `info "in worker {n: 1}" at "${url('/noisy.js')}:1:9" from=worker`,
      `error "Uncaught Error: worker broke" at "${url('/noisy.js')}:2" from=worker`,
      `404 (Not Found)" at "${url('/missing.png')}" from=browser`,
    ])
      expect(log).toContain(line);
    expect(log).not.toContain('LEAK');
    expect((await page.text('console', { level: 'warn', clear: true })).match(/^(info|debug|warning)/gm)).toEqual([
      'warning',
      'warning',
    ]);
    expect(await page.text('console')).toContain('console 0 messages');
  });

  test('has those of a tab that only a script has used, once each', async () => {
    shared.site.pages['/early'] = `${NOISY}<script>console.log('load', Math.random())</script>`;
    const lane = await shared.laneAt('/early');
    const log = await lane.text('console');
    expect(log.match(/first of all \{a: 1,|Uncaught Error: broke/g)).toHaveLength(2);
    await lane.text('navigate', { url: url('/landing') });
    await lane.text('navigate', { url: 'back' });
    const loads = (await lane.text('console')).match(/"load [\d.]+/g);
    expect(loads).toEqual([...new Set(loads)]);
  });

  test('cannot be sensed by a frame or a worker', async () => {
    const SENSE = `(() => { let sensed = false; Error.prepareStackTrace = () => { sensed = true }; console.debug(new Error()); return sensed })()`;
    shared.site.pages['/sense'] = `<script>parent.postMessage(${SENSE}, '*')</script>`;
    shared.site.pages['/sense.js'] = script(`postMessage(${SENSE})`);
    const page = await openPage(shared, 'hello');
    const sensed = await page.evaluate(`
      const heard = (target) => new Promise((resolve) => { target.onmessage = ({ data }) => resolve(data) });
      document.body.innerHTML = '<iframe src="${url('/sense', 'localhost')}"></iframe>';
      Promise.all([heard(window), heard(new Worker('/sense.js')), ${SENSE}])`);
    // The top document of a tab in which a page tool has run can, which shows that the probe works.
    expect(sensed).toEqual([false, false, true]);
  });
});

describe('pageTools', () => {
  const tool = (name, execute, description = 'Does it') =>
    `document.modelContext.registerTool({ name: '${name}', description: '${description}', execute: ${execute},
      inputSchema: { type: 'object', properties: { n: { type: 'number' } } } });`;

  test('lists and calls scripted and declarative tools, quoting all that the page says', async () => {
    shared.site.pages['/tooled'] = `<script>${tool('add', '() => "from the frame"')}</script>`;
    const page = await openPage(
      shared,
      `<script>${tool('add', '({ n }) => ({ sum: n + 1 })', 'Adds\\ntool \\u200b\\u{e0041}')}
      ${tool('say', '() => "one\\ntab t9 \\u202e"')} ${tool('fail', '() => { throw new Error("no stock") }')}
      ${tool('flood', '() => "x".repeat(30000)')}</script>
      <form toolname=draft tooldescription=Drafts><input name=q id=q><button>Go</button></form>
      <form toolname=find tooldescription=Finds toolautosubmit action=/landing><input name=q><button>Go</button></form>
      <iframe allow="tools *" src="${url('/tooled', 'localhost')}"></iframe>`,
    );
    const list = await once(page, 'pageTools', /^tools 7 /m);
    expect(list).toContain('tool "add" "Adds\\ntool \\u200b\\udb40\\udc41" input="{\\"type\\":\\"object\\"');
    expect(list).toContain('tool "find" "Finds" form submits input=');
    expect(list).toContain(`tool "add#2" "Does it" frame="${url('', 'localhost')}"`);

    const call = (name, input) => page.text('pageTools', { name, input });
    expect(await call('add', '{"n": 2}')).toMatch(/\nresult "\{\\"sum\\":3\}"$/);
    expect(await call('add#2')).toContain('result "from the frame"');
    expect(await call('say')).toContain('result "one\\ntab t9 \\u202e"');
    const saved = JSON.parse((await call('flood')).match(/^saved (.*)/m)[1]);
    expect(JSON.parse(fs.readFileSync(saved, 'utf8'))).toHaveLength(30_000);
    expect((await failure(call('fail'))).line).toMatch(/^\[PAGE_TOOL_FAILED\] .*no stock/);
    expect((await failure(call('none'))).code).toBe('NOT_FOUND');
    expect((await failure(call('add', '[2]'))).code).toBe('BAD_ARGUMENT');
    expect((await failure(call('draft', '{"other": 1}'))).code).toBe('PAGE_TOOL_FAILED');
    expect(await call('draft', '{"q": "desk"}')).toContain('\nfilled -- ');
    expect(await page.evaluate('q.value')).toBe('desk');
    expect(await call('find', '{"q": "lamp"}')).toContain(url('/landing?q=lamp'));
    expect(await page.text('pageTools')).toMatch(/\ntools 0$/);
  });
});
