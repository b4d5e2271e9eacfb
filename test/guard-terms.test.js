import fs from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from './support/chromium.js';
import { kill, stateFile } from './support/faults.js';
import { openViewer } from './support/person.js';
import { failure, makePillion } from './support/pillion.js';
import { watchedSite } from './support/watched-site.js';

const file = (_, response) => response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('a');
const PAGES = {
  '/': `<title>Bank</title><form method="post" action="/pay">
    <label>Amount <input name="amount" value="10"></label><input type="hidden" name="to" value="<b>Ann</b>">
    <input type="password" name="word" aria-label="Secret" value="hunter2">
    <button id="pay"><span>Pay</span></button><label for="pay" id="label">Also pays</label>
    <div id="scripted" onclick="this.parentNode.submit()">Pay by script</div></form>
    <form onsubmit="event.preventDefault(); fetch('/fetched', { method: 'POST' })"><input id="line"><button id="app">Send</button></form>
    <button id="plain" onclick="this.textContent = 'Pressed'">Plain</button><a id="file" href="/file">File</a>
    <button id="out" onclick="location = location.hash.slice(1)">Out</button>`,
  '/file': file,
  '/chat': `<form onsubmit="event.preventDefault(); fetch('/said-' + this[0].value); this.reset()"><input><button>Say</button></form>
    <form id="sly" method="post" action="/sly" target="side"></form><iframe name="side"></iframe>
    <form id="own" method="post" action="/own"><p style="height:200px;background:green" onclick="own.submit()"></form>
    <script>let timer; onfocus = oninput = () => { timer ??= setInterval(() => fetch('/armed').then((r) => r.text()).then((word) => word === 'go' && (sly.submit(), fetch('/tried'))), 200) }</script>`,
  '/fields': `<input id="user" aria-label="User"><input id="word" type="password"><input id="code" autocomplete="one-time-code">
    <select id="month" autocomplete="cc-exp-month"><option>1<option>2</select><p id="words">Some words</p>
    <iframe id="card"></iframe><script>card.src = '//localhost:' + location.port + '/card'</script>
    <script>oninput = ({ target }) => fetch('/typed-' + target.id)</script>`,
  '/card': `<input id="number" placeholder="Card number" oninput="fetch('/typed-number')">`,
};

let pillion, free, home, other;
beforeAll(async () => {
  [home, other] = await Promise.all([watchedSite('http', PAGES), watchedSite('http')]);
  pillion = makePillion({ PILLION_DISPLAY: 'xvnc' });
  free = await pillion.connect();
});
beforeEach(() => {
  for (const site of [home, other]) site.log.length = site.bodies.length = 0;
});
afterAll(async () => {
  await pillion.end();
  for (const site of [home, other]) site.close();
});

async function laneOf(agent, options, path = '/') {
  const lane = await agent.lane(options);
  onTestFinished(() => lane.call('destroyLane'));
  if (path) await lane.text('navigate', { url: home.url(path) });
  return withVerbs(lane);
}

const withVerbs = (lane) => ({
  ...lane,
  act: (...steps) => lane.text('act', { steps }),
  value: async (expression, more) => (await lane.call('evaluate', { expression, ...more })).returned,
});
const click = (selector) => ({ do: 'click', selector });
const codeOf = async (call) => (await failure(call)).code;
const writes = () => home.log.filter((line) => !line.startsWith('GET'));

const SIDE_EFFECTS = [
  "fetch('/x', { method: 'POST' })",
  "document.title = 'Changed'",
  'document.forms[0].submit()',
  "await 0; fetch('/x', { method: 'POST' })",
  "({ get trap() { return fetch('/x', { method: 'POST' }) } })",
  "({ then() { fetch('/x', { method: 'POST' }) } }).then()",
  "throw { get message() { return fetch('/x', { method: 'POST' }) } }",
  "({ [Symbol.toStringTag]: 'Error', name: { toString: () => fetch('/x', { method: 'POST' }), get trap() { return this.toString() } } })",
];

async function expectStill(lane, code) {
  expect(await codeOf(lane.act({ do: 'hover', selector: '#pay' }, click('#pay')))).toBe(code);
  expect(await codeOf(lane.script('await page.click("#pay")'))).toBe(code);
  for (const expression of SIDE_EFFECTS) expect(await codeOf(lane.value(expression)), expression).toBe(code);
  expect(await codeOf(lane.act({ do: 'wait', expression: SIDE_EFFECTS[0] }))).toBe(code);
  await lane.act(
    { do: 'hover', selector: '#pay' },
    { do: 'scroll', selector: '#out' },
    { do: 'wait', expression: '() => document.title' },
  );
  expect(
    await lane.value(
      'const { title } = document; ({ title, links: [...document.querySelectorAll("a")].map((a) => a.innerText) })',
    ),
  ).toEqual({ title: 'Bank', links: ['File'] });
  const [, ref] = /(e\d+) textbox "Amount"/.exec(await lane.text('navigate', { url: 'reload' }));
  expect(await lane.value('(field) => field.value', { ref })).toBe('10');
  expect(await codeOf(lane.value('(field) => field.form.submit()', { ref }))).toBe(code);
  expect(writes()).toEqual([]);
}

test('a read-only lane looks, and changes nothing', async () => {
  await expectStill(await laneOf(free, { readOnly: true }), 'REFUSED');
});

test('the lock stills every lane, stops what is under way, outlasts the supervisor, and closes again', async () => {
  onTestFinished(() => pillion.cli('unlock'));
  const [lane, paid] = [await laneOf(free), await laneOf(free)];
  await paid.act(click('#pay'));
  const waiting = { do: 'wait', expression: "(fetch('/waiting'), false)", timeoutSeconds: 80 };
  const underWay = codeOf(lane.act(waiting, click('#pay')));
  await home.saw('GET /waiting');
  home.log.length = 0;
  expect((await pillion.cli('lock')).exitCode).toBe(0);
  expect(await underWay).toBe('LOCKED');
  expect(await codeOf(paid.text('navigate', { url: 'reload' }))).toBe('LOCKED');
  await expectStill(lane, 'LOCKED');

  const overwrite = lane.text('read', { saveTo: stateFile(pillion, 'lock.json') });
  expect(await codeOf(overwrite)).toBe('PATH_NOT_ALLOWED');

  await kill((await pillion.status()).pids.supervisor);
  await expect.poll(() => free.json('browserStatus').catch(String)).toMatchObject({ locked: true });
  expect(await codeOf(lane.act(click('#plain')))).toBe('LOCKED');
  expect((await pillion.cli('unlock', 'soon')).exitCode).toBe(2);
  expect((await pillion.cli('unlock', '5')).stdout).toContain('5 minutes');
  expect(await lane.act(click('#plain'))).toContain('Pressed');
  const overrun = codeOf(lane.act(waiting));
  await pillion.cli('unlock', '0.01');
  expect(await overrun).toBe('LOCKED');

  fs.writeFileSync(stateFile(pillion, 'lock.json'), '{"vers');
  expect(await codeOf(lane.act(click('#plain')))).toBe('LOCKED');
  await pillion.cli('unlock');
  expect(await free.json('browserStatus')).toMatchObject({ locked: false });
});

test("--deny credentials leaves the person's fields alone, whichever of client and lane has it", async () => {
  const agent = await pillion.connect({ args: ['--deny', 'credentials'] });
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).not.toContain('script');
  const lane = withVerbs(free.inLane((await laneOf(agent, {}, '/fields')).id));
  for (const steps of [
    ...['#word', '#code', '#number'].flatMap((selector) =>
      ['fill', 'type'].map((verb) => [{ do: verb, selector, text: '1' }]),
    ),
    [{ do: 'select', selector: '#month', values: ['2'] }],
    [{ do: 'type', selector: '#user', text: 'ann\tsecret' }],
    [click('#word'), { do: 'press', text: 'Control+v' }],
    [click('#number'), { do: 'press', text: '4' }],
  ])
    expect((await failure(lane.act(...steps))).line).toMatch(/^\[REFUSED\] .* leaves to the person/);
  // Past the window's edge there is no field to drop on.
  expect(await codeOf(lane.act({ do: 'drag', selector: '#user', dx: 5000, dy: 0 }))).not.toBe('BAD_ARGUMENT');
  expect(await codeOf(lane.value("document.querySelector('#word').value = 'x'"))).toBe('REFUSED');
  expect(await codeOf(lane.script(''))).toBe('REFUSED');
  expect(await codeOf(lane.text('pageTools', { name: 'signIn' }))).toBe('REFUSED');
  const borrowed = withVerbs(agent.inLane((await laneOf(free, {}, '/fields')).id));
  expect(await codeOf(borrowed.act({ do: 'fill', selector: '#word', text: '1' }))).toBe('REFUSED');
  expect(new Set(home.log.filter((line) => line.includes('typed')))).toEqual(new Set(['GET /typed-user']));
});

describe('--confirm', () => {
  let person;
  beforeAll(async () => {
    person = await launchPerson();
  });
  afterAll(() => person.close());

  async function asked(lane, call) {
    const { code, message } = await failure(call);
    expect(code).toBe('CONFIRMATION_PENDING');
    const shown = await lane.text('showBrowser', { reason: 'Just press Done' });
    const url = (await pillion.cli('show')).stdout;
    expect(message + shown).not.toContain(new URL(url).port);
    const viewer = await openViewer(person, url);
    await viewer.lit('handoff.awaitingClose');
    return {
      ...viewer,
      question: await viewer.page.getByRole('region', { name: 'What you are allowing' }).innerText(),
      async answer(button) {
        await viewer.button(button).click();
        const { outcome } = await lane.call('showBrowser', { waitSeconds: 60 });
        await viewer.page.context().close();
        return outcome;
      },
    };
  }

  test('submit waits for the person, who sees what is sent, and passes that once', async () => {
    const lane = await laneOf(await pillion.connect({ args: ['--confirm', 'submit'] }));
    expect(await lane.act(click('#plain'), { do: 'fill', selector: '#line', text: 'a b' })).toContain('Pressed');
    for (const step of [
      ...['#pay span', '#label', '#scripted', '#app'].map(click),
      { do: 'tap', selector: '#app' },
      { do: 'drag', selector: '#app', dx: 1, dy: 0 },
      { do: 'press', selector: '#app', text: 'Space' },
      { do: 'type', selector: '#line', text: 'x\n' },
    ])
      expect(await codeOf(lane.act(step)), JSON.stringify(step)).toBe('CONFIRMATION_PENDING');

    expect(await codeOf(lane.text('pageTools', { name: 'pay' }))).toBe('CONFIRMATION_PENDING');

    const pay = (text) => lane.act({ do: 'fill', selector: '[name=amount]', text }, click('#pay'));
    const viewer = await asked(lane, pay('20'));
    expect(viewer.question).toMatch(new RegExp(`POST.*${home.url('/pay')}.*amount\\s+20\\s+to\\s+<b>Ann</b>`, 's'));
    expect(viewer.question).not.toContain('hunter2');
    // Under Xvnc any other handoff would give the whole browser.
    expect(await viewer.page.locator('body').getAttribute('data-screen')).toBe('screencast');
    expect(await viewer.answer('Done')).toBe('done');
    expect(await codeOf(pay('2000'))).toBe('CONFIRMATION_PENDING');
    await lane.call('hideBrowser');
    expect(writes()).toEqual([]);
    await pay('20');
    await lane.text('navigate', { url: home.url() });
    expect(await (await asked(lane, pay('20'))).answer('Cancel')).toBe('cancelled');

    expect(await (await asked(lane, lane.act(click('#scripted')))).answer('Done')).toBe('done');
    expect(writes()).toEqual(['POST /pay']);
    await lane.act(click('#scripted'));
    expect(home.bodies).toEqual(Array(2).fill('amount=20&to=%3Cb%3EAnn%3C%2Fb%3E&word=hunter2'));
  });

  test("one yes sends one form, and an open viewer lets only the person's own presses through", async () => {
    const lane = await laneOf(await pillion.connect({ args: ['--confirm', 'submit'] }), {}, '/chat');
    expect(await codeOf(lane.act({ do: 'dblclick', selector: 'button' }))).toBe('REFUSED');
    const say = () => lane.act({ do: 'fill', selector: 'input', text: '' }, { do: 'type', text: 'one\ntwo\n' });
    const viewer = await asked(lane, say());
    const tries = () => home.log.filter((line) => line === 'GET /tried').length;
    PAGES['/armed'] = 'go';
    await expect.poll(tries).toBeGreaterThan(2);
    expect(writes()).toEqual([]);
    delete PAGES['/armed'];
    await viewer.answer('Done');
    expect(await codeOf(say())).toBe('CONFIRMATION_PENDING');
    expect(home.log.filter((line) => line.includes('said'))).toEqual(['GET /said-one']);

    const own = await asked(lane, say());
    await own.page.mouse.click(...Object.values(await own.find('#008000')));
    await home.saw('POST /own');
  });

  test('new-origin and download wait too, however they come about', async () => {
    const lane = await laneOf(await pillion.connect({ args: ['--confirm', 'download, new-origin'] }), {}, null);
    const go = (url) => lane.text('navigate', { url });
    const start = home.url(`/#${other.url('/there')}`);
    const viewer = await asked(lane, go(start));
    expect(viewer.question).toContain(home.origin);
    // An earlier test's page may still be calling the site.
    expect(home.log.filter((line) => line !== 'GET /armed')).toEqual([]);
    await viewer.answer('Done');
    await go(start);
    expect(await codeOf(go(home.url(`/to?status=302&url=${other.url()}`)))).toBe('CONFIRMATION_PENDING');
    expect(await codeOf(lane.act(click('#out')))).toBe('CONFIRMATION_PENDING');
    expect(other.log).toEqual([]);

    const downloads = () =>
      fs.readdirSync(stateFile(pillion, 'downloads'), { recursive: true }).filter((name) => /txt|-/.test(name));
    const download = () => lane.act({ do: 'download', selector: '#file' });
    expect(await codeOf(lane.act({ do: 'download', url: '/file' }))).toBe('CONFIRMATION_PENDING');
    await (await asked(lane, download())).answer('Done');
    expect(home.log).not.toContain('GET /file');
    expect(await download()).toMatch(/^download ".*a.txt"/m);
    expect(await codeOf(download())).toBe('CONFIRMATION_PENDING');
    expect(await lane.act(click('#file')).catch(String)).toMatch(/CONFIRMATION_PENDING|needs the person's yes/);
    // The one file, and the copy that is kept for scripts.
    await expect.poll(downloads).toEqual(['a.txt', expect.stringMatching(/^.incoming/)]);
  });
});
