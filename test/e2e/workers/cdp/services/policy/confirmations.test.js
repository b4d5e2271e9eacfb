import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openApproval, valuesOf } from '../../../../../support/approver.js';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { stateFile } from '../../../../../support/faults.js';
import { codeOf, failure } from '../../../../../support/pillion.js';
import { ownRecordingSite } from '../../../../../support/recording-site.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

const PENDING = 'CONFIRMATION_PENDING';
const payment = (amount) => `amount=${amount}&to=%3Cb%3EAnn%3C%2Fb%3E&word=hunter2`;
const form = (inside, attributes = 'method="post" action="/save"') =>
  `<form ${attributes}><input name="amount" aria-label="Amount" value="10">${inside}</form>`;
const post = (path) =>
  `fetch('${path}', { method: 'POST', body: new URLSearchParams(new FormData(document.forms[0])) })`;
const script = (source) => (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

const shared = shareWithBank({
  '/file': (_, response) => response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('a'),
  '/switch': form(`<button onclick="form.action = '/delete'">Save</button>`),
  '/fetches': form(`<button type="button" onclick="${post('/sent')}">Send</button>`),
  '/token': form(`<input type="hidden" name="token"><button onclick="form.token.value = Math.random()">Send</button>`),
  '/disables': form(`<button onclick="disabled = true; form.submit()">Send</button>`),
  '/search': form('<button>Find</button>', 'action="/found"'),
  '/search-popup': form('<button>Find</button>', 'action="/found" target="_blank"'),
  '/popup': form('<button>Send</button>', 'method="post" action="/save" target="_blank"'),
  '/framed': `<iframe></iframe><script>frames[0].location = '//localhost:' + location.port + '/fetches'</script>`,
  '/chat': `<form onsubmit="event.preventDefault(); fetch('/said-' + this[0].value); this.reset()"><input><button>Say</button></form>`,
  '/outside': `${form('')}<button onclick="${post('/sent')}.then(() => (this.textContent = 'Sent'))">Send</button>`,
  '/later': form(
    `<button type="button" onclick="fetch('/go', { priority: 'low' }).then(() => ${post('/sent')})">Send</button>`,
  ),
  '/gives-up':
    form(`<button type="button" onclick="fetch('/sent', { method: 'POST', signal: (window.stop = new AbortController()).signal })">Send</button>
    <script>new EventSource('/events').onmessage = () => stop.abort()</script>`),
  '/upload': form(
    '<input type="file" name="scan"><button>Send</button>',
    'method="post" action="/save" enctype="multipart/form-data"',
  ),
  '/latin': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=windows-1252' }).end(form('<button>Send</button>')),
  '/worker.js': script(
    'onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))',
  ),
  '/served': `${form('<button>Send</button>')}<script>navigator.serviceWorker.register('/worker.js');
    navigator.serviceWorker.oncontrollerchange = () => document.body.append('Controlled')</script>`,
  '/live': `<form onsubmit="event.preventDefault(); this.append('Said')"><input value="hello"><button>Say</button></form>
    <script>new WebSocket('/socket')</script>`,
});

const approve = async () => (await openApproval(shared.pillion)).allow();
const deny = async () => (await openApproval(shared.pillion)).deny();
/** Expects a call to stop for the person's yes. */
const asks = async (call) => expect(await codeOf(call)).toBe(PENDING);

describe('--confirm submit', () => {
  let agent;
  beforeAll(async () => {
    agent = await shared.pillion.connect({ args: ['--confirm', 'submit'] });
  });
  const laneAt = (path) => shared.laneAtBank(path, {}, agent);
  const pay = (lane, text) => lane.act({ do: 'fill', selector: '[name=amount]', text }, click('#pay'));

  test('holds every way of sending a form, and no other step', async () => {
    const lane = await laneAt('/');
    expect(await lane.act(click('#plain'), { do: 'fill', selector: '#line', text: 'a b' })).toContain('Pressed');
    for (const step of [
      ...['#pay span', '#label', '#scripted', '#app'].map(click),
      { do: 'tap', selector: '#app' },
      { do: 'drag', selector: '#app', dx: 1, dy: 0 },
      { do: 'press', selector: '#app', text: 'Space' },
      { do: 'type', selector: '#line', text: 'x\n' },
    ]) {
      const { line } = await failure(lane.act(step));
      expect(line, JSON.stringify(step)).toMatch(/^\[CONFIRMATION_PENDING\] the request is held/);
      await lane.call('hideBrowser');
    }
    await asks(lane.text('pageTools', { name: 'pay' }));
    expect(shared.writes()).toEqual([]);
  });

  test('tells the agent to wait, and sends one request though it repeats the step before and after the yes', async () => {
    const lane = await laneAt('/');
    const { message } = await failure(pay(lane, '20'));
    expect(message).toMatch(/the request is held.*do not repeat/);
    expect(message).not.toMatch(/^(sent|loading) /m);
    for (const call of [() => pay(lane, '2000'), () => lane.open(shared.bank.url()), () => lane.text('read')])
      expect((await failure(call())).line).toContain('this call did nothing');
    const asked = await approve();
    expect(asked).toMatchObject({ method: 'POST', url: shared.bank.url('/pay') });
    expect(valuesOf(asked)).toEqual({ amount: '20', to: '<b>Ann</b>', word: 'a password, not shown' });
    const { outcome, hint } = await lane.call('showBrowser');
    expect([outcome, hint]).toEqual(['done', expect.stringContaining('do not repeat')]);
    expect(await codeOf(pay(lane, '20'))).toBe('NOT_FOUND');
    expect(shared.bank.bodies).toEqual([payment(20)]);
  });

  test('shows the address that the request has, not the one that the form had', async () => {
    await asks((await laneAt('/switch')).act(click('button')));
    expect((await approve()).url).toBe(shared.bank.url('/delete'));
    await shared.bank.saw('POST /delete');
    expect(shared.writes()).toEqual(['POST /delete']);
  });

  test('holds the fetch of a plain button in a form, and warns that a second one is a second', async () => {
    const lane = await laneAt('/fetches');
    await asks(lane.act(click('button')));
    expect(shared.writes()).toEqual([]);
    expect((await approve()).remarks).toEqual([]);
    await expect.poll(() => lane.text('observe')).toMatch(/^sent POST "\/sent" 200/m);
    await asks(lane.act(click('button')));
    expect((await deny()).remarks).toEqual([expect.stringContaining('already allowed')]);
    expect(shared.bank.bodies).toEqual(['amount=10']);
  });

  thorough('asks again when the landing page submits another form to another origin', async () => {
    const other = await ownRecordingSite('http');
    shared.bank.pages['/pay'] = `<form method="post" action="${other.url('/onward')}"></form>
      <script>fetch('/go').then(() => document.forms[0].submit())</script>`;
    const go = new Promise((resolve) =>
      Object.assign(shared.bank.pages, { '/go': (_, response) => resolve(response) }),
    );
    await asks(pay(await laneAt('/'), '20'));
    await approve();
    (await go).end();
    expect((await deny()).url).toBe(other.url('/onward'));
    expect(other.log).toEqual([]);
  });

  thorough('asks again when a redirect would post the body to another origin, and not within the origin', async () => {
    const other = await ownRecordingSite('http');
    const redirect = (location) => (_, response) => response.writeHead(307, { location }).end();
    Object.assign(shared.bank.pages, { '/pay': redirect('/moved'), '/moved': redirect(other.url('/there')) });
    await asks(pay(await laneAt('/'), '20'));
    const person = await openApproval(shared.pillion);
    await person.allow();
    await shared.bank.saw('POST /moved');
    expect((await deny()).url).toBe(other.url('/there'));
    expect(other.log).toEqual([]);
  });

  thorough('lets no yes outlast a no: an amount that was allowed before is asked about again', async () => {
    const lane = await laneAt('/fetches');
    const send = (text) => asks(lane.act({ do: 'fill', selector: 'input', text }, click('button')));
    await send('200');
    await approve();
    await send('900');
    await deny();
    expect(await lane.call('showBrowser')).toMatchObject({ outcome: 'cancelled', hint: /^denied/m });
    await send('200');
    expect(shared.bank.bodies).toEqual(['amount=200']);
  });

  for (const [path, what] of Object.entries({
    '/token': 'whose button makes a fresh token',
    '/disables': 'whose button disables itself',
    '/popup': 'that opens a new tab',
    '/framed': "in another site's frame",
  }))
    thorough(`sends a form ${what} once, though the step is repeated`, async () => {
      const lane = await laneAt(path);
      await asks(lane.act({ do: 'wait', selector: 'button' }, click('button')));
      await asks(lane.act(click('button')));
      expect(shared.writes()).toEqual([]);
      expect(valuesOf(await approve()).amount).toBe('10');
      await expect.poll(shared.writes).toHaveLength(1);
    });

  thorough('holds a form that is sent to a new tab by a modifier key', async () => {
    const lane = await laneAt('/token');
    await Promise.allSettled([lane.act({ do: 'click', selector: 'button', modifiers: ['Mod'] })]);
    await deny();
    expect(shared.writes()).toEqual([]);
  });

  thorough('holds a form that is sent by GET, as a page or by a script', async () => {
    for (const path of ['/search', '/search-popup']) {
      await asks((await laneAt(path)).act(click('button')));
      expect((await deny()).details).toEqual([{ name: 'amount', value: '10', label: 'Amount' }]);
    }
    await asks((await laneAt('/chat')).act({ do: 'type', selector: 'input', text: 'one\n' }));
    expect((await deny()).url).toBe(shared.bank.url('/said-one'));
    expect(shared.bank.log.filter((line) => /found|said/.test(line))).toEqual([]);
  });

  thorough('holds a post that leaves after the call has ended', async () => {
    const go = new Promise((resolve) =>
      Object.assign(shared.bank.pages, { '/go': (_, response) => resolve(response) }),
    );
    await (await laneAt('/later')).act(click('button'));
    (await go).end();
    expect((await deny()).url).toBe(shared.bank.url('/sent'));
    expect(shared.writes()).toEqual([]);
  });

  thorough('withdraws the question when the page gives its request up, and says so', async () => {
    const events = new Promise((resolve) => {
      shared.bank.pages['/events'] = (_, response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
        resolve(response);
      };
    });
    const lane = await laneAt('/gives-up');
    await asks(lane.act(click('button')));
    (await events).write('data: now\n\n');
    const ended = await lane.call('showBrowser', { waitSeconds: 50 });
    expect(ended).toMatchObject({ outcome: 'withdrawn', hint: expect.stringContaining('the page gave up') });
    expect(shared.writes()).toEqual([]);
  });

  thorough('shows a file by its name and sends all of it, and reads a form in its own encoding', async () => {
    fs.writeFileSync(path.join(shared.pillion.folder, 'scan.txt'), 'the whole scan');
    const lane = await laneAt('/upload');
    await asks(lane.act({ do: 'upload', selector: '[type=file]', values: ['scan.txt'] }, click('button')));
    expect(valuesOf(await approve())).toEqual({ amount: '10', scan: expect.stringContaining('scan.txt') });
    await expect.poll(() => shared.bank.bodies.join()).toContain('the whole scan');
    await lane.open(shared.bank.url('/latin'));
    await asks(lane.act({ do: 'fill', selector: 'input', text: 'Café 5 €' }, click('button')));
    expect(valuesOf(await deny())).toEqual({ amount: 'Café 5 €' });
  });

  thorough(
    'holds a form that a service worker would send, also in a lane and a page that are older than the guard',
    async () => {
      const unguarded = await shared.laneAtBank('/served');
      await unguarded.act({ do: 'wait', text: 'Controlled' });
      await asks(agent.inLane(unguarded.id).act(click('button')));
      await deny();
      const older = await shared.laneAtBank('/fetches');
      await unguarded.call('destroyLane');
      await asks(agent.inLane(older.id).act(click('button')));
      expect(shared.writes()).toEqual([]);
    },
  );

  thorough('asks before the press if the form may leave over a WebSocket', async () => {
    const lane = await laneAt('/live');
    await asks(lane.act(click('button')));
    expect(await approve()).toMatchObject({ held: false, details: [{ value: 'hello' }] });
    expect(await lane.act(click('button'))).toContain('Said');
    await asks(lane.act(click('button')));
  });

  thorough("leaves alone a fetch from outside any form, and another agent's forms while one is held", async () => {
    const lane = await laneAt('/outside');
    expect(await lane.act(click('button'))).toContain('Sent');
    await asks(pay(await laneAt('/'), '20'));
    await pay(await shared.laneAtBank('/'), '30');
    expect(shared.bank.bodies).toEqual(['amount=10', payment(30)]);
  });

  thorough("lets the person's own form go in a handoff, and no later one", async () => {
    const lane = await laneAt('/fetches');
    await lane.act(click('input'));
    await lane.call('showBrowser');
    const person = await openApproval(shared.pillion);
    await expect.poll(() => person.frames.length).toBeGreaterThan(0);
    for (const [key, keyCode] of [
      ['Tab', 9],
      ['Enter', 13],
    ])
      for (const down of [true, false]) person.send({ type: 'key', down, key, code: key, keyCode, modifiers: 0 });
    await shared.bank.saw('POST /sent');
    person.send({ type: 'finish', outcome: 'done', note: '' });
    await lane.call('showBrowser', { waitSeconds: 50 });
    await asks(lane.act(click('button')));
    expect(shared.writes()).toHaveLength(1);
  });
});

describeThorough('--confirm download, new-origin', () => {
  let agent;
  beforeAll(async () => {
    agent = await shared.pillion.connect({ args: ['--confirm', 'download, new-origin'] });
  });

  test('holds the first visit to each origin, by navigation, redirect or click', async () => {
    const [lane, other] = [await shared.lane({}, agent), await ownRecordingSite('http')];
    const start = shared.bank.url(`/#${other.url('/there')}`);
    await asks(lane.open(start));
    expect(shared.bank.log).toEqual([]);
    expect((await approve()).url).toContain(shared.bank.origin);
    await shared.bank.saw('GET /');
    await asks(lane.open(shared.bank.url(`/to?status=302&url=${other.url()}`)));
    await lane.call('hideBrowser');
    expect((await failure(lane.act(click('#out')))).line).toMatch(/\] the request is held.*go to/);
    expect(other.log).toEqual([]);
  });

  test('holds every download, and passes one for one yes', async () => {
    const lane = await shared.lane({}, agent);
    await asks(lane.open(shared.bank.url()));
    await approve();
    await lane.open(shared.bank.url());
    const listDownloads = () => fs.readdirSync(stateFile(shared.pillion, 'downloads'));
    const earlier = listDownloads();
    const download = () => lane.act({ do: 'download', selector: '#file' });
    await asks(lane.act({ do: 'download', url: '/file' }));
    await asks(download());
    await approve();
    expect(shared.bank.log).not.toContain('GET /file');
    expect(await download()).toMatch(/^download ".*a.txt"/m);
    await asks(download());
    // A download that a click starts may begin before or after the step has ended.
    expect(await lane.act(click('#file')).catch(String)).toMatch(/CONFIRMATION_PENDING|needs the person's yes/);
    await expect.poll(() => listDownloads().filter((name) => !earlier.includes(name))).toEqual(['a.txt']);
  });
});
