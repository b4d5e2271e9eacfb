import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkSteps } from '../src/core/steps/check-steps.ts';
import { bodyOf, openPage, refOf } from './support/pages.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';

const answer = (headers, body) => (_, response) => response.writeHead(200, headers).end(body);
const attachment = (name) => ({ 'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}` });

const shared = sharePillion({
  '/next': '<h1>Next</h1><button onclick="this.after(`Pressed`)">On</button>',
  '/slow': (_, response) => setTimeout(answer({ 'content-type': 'text/html' }, '<h1>Slow</h1>'), 200, _, response),
  '/to-slow': (_, response) => response.writeHead(302, { location: '/slow' }).end(),
  '/closes': '<button onclick="window.close()">Allow</button>',
  '/later': '<p id="out"></p><script>onmessage = () => setTimeout(() => out.append("In the frame"), 100)</script>',
  '/scheme':
    '<p id="out"></p><script>out.append("dark " + matchMedia("(prefers-color-scheme: dark)").matches)</script>',
  '/export': answer(attachment('../résumé 1.csv'), 'a,b'),
  '/late.txt': (_, response) => setTimeout(answer({ 'content-type': 'text/plain' }, 'late'), 200, _, response),
  '/sign-in': answer({ 'set-cookie': 'user=ann; HttpOnly; SameSite=Strict', 'content-type': 'text/html' }, 'In'),
  '/me.json': (request, response) =>
    answer({ 'content-type': 'application/json' }, `"${request.headers.cookie}"`)(request, response),
  '/to-me': (_, response) => response.writeHead(302, { location: '/me.json' }).end(),
  '/paper.pdf': answer(
    { 'content-type': 'application/pdf', 'content-disposition': 'inline; filename="q1.pdf"' },
    '%PDF-1.4',
  ),
  '/in-parts': (_, response) => {
    response.writeHead(200, attachment('parts.bin')).write('x'.repeat(4096));
    setTimeout(() => response.end('end'), 300);
  },
  '/cut': (_, response) =>
    response
      .writeHead(200, { ...attachment('cut.bin'), 'content-length': 9999 })
      .write('x'.repeat(4096), () => response.socket.end()),
});

const click = (selector = 'button') => ({ do: 'click', selector });
const fileOf = (reply) =>
  JSON.parse(/^download (".*")$/m.exec(reply)?.[1] ?? `"nothing in ${JSON.stringify(reply).slice(1)}`);
const contentOf = (reply) => fs.readFileSync(fileOf(reply), 'utf8');

describe('checking', () => {
  test.each([
    [{ do: 'click' }, 'needs ref or selector or x/y'],
    [{ do: 'click', ref: 'e1', selector: 'a' }, 'ref and selector exclude each other'],
    [{ do: 'click', x: 1 }, 'needs both x and y'],
    [{ do: 'click', ref: 'e1', text: 'a' }, 'text does not belong here'],
    [{ do: 'fill', ref: 'e1' }, 'needs text'],
    [{ do: 'drag', ref: 'e1' }, 'needs to or dx/dy'],
    [{ do: 'dialog' }, 'needs accept'],
    [{ do: 'download', ref: 'e1', url: '/a' }, 'ref and url exclude each other'],
    [{ do: 'wait', timeoutSeconds: 1 }, 'needs text or selector or expression'],
    [{ do: 'wait', text: ' ' }, 'text is empty'],
    [{ do: 'emulate', width: 5 }, 'width must be a whole number from 100 to 8000'],
  ])('%j is refused', (step, problem) =>
    expect(() => checkSteps([click(), step])).toThrow(`[BAD_ARGUMENT] step 2 (${step.do}): ${problem}`),
  );

  test('no step runs if a later one is wrong, and null is no field', async () => {
    const page = await openPage(shared, shared.site.pages['/next']);
    expect((await failure(page.act(click(), { do: 'press' }))).code).toBe('BAD_ARGUMENT');
    expect(await page.observe()).not.toContain('Pressed');
    expect(await page.act({ ...click(), ref: null, text: null })).toContain('Pressed');
  });
});

describe('stopping', () => {
  test('a failure keeps the changes of the steps before it', async () => {
    const page = await openPage(shared, shared.site.pages['/next']);
    const { code, message } = await failure(page.act(click(), click('#none'), click()));
    expect(code).toBe('NOT_FOUND');
    expect(message).toMatch(/^ran 1 of 3 steps -- step 2 \(click\) failed\nchanges\n.*\+ "Pressed"$/ms);
  });

  test('a new page stops the steps, unless a wait is next', async () => {
    const page = await openPage(shared, '<a href="/next">Next</a>');
    expect(await page.act(click('a'), click())).toMatch(/^ran 1 of 2 steps -- a new page loaded\npage\n/m);
    await page.text('navigate', { url: page.url });
    expect(await page.act(click('a'), { do: 'wait', selector: 'h1' }, click())).toMatch(/next"\npage\n.*Pressed/s);
  });

  test('a query narrows the report, unless the steps stopped short', async () => {
    shared.site.pages['/long'] = `${'<p>Filler</p>'.repeat(3000)}<button>Last</button>`;
    const page = await openPage(shared, '<a href="/long">Next</a>');
    const act = (...steps) => page.text('act', { steps, query: 'last' });
    expect(bodyOf(await act(click('a')))).toEqual(['text "Filler"', 'button "Last"']);
    expect((await failure(act(click('#none')))).message).toMatch(/failed\nchanges$/);
  });

  test('a link to an error page gives its status', async () => {
    const page = await openPage(shared, '<a href="/missing">Next</a>');
    expect(await page.act(click('a'))).toMatch(/^status 404\npage/m);
  });

  test('a dialog stops the steps, and fails any but the one that answers it', async () => {
    const page = await openPage(shared, `<button onclick="this.after('Got ' + prompt('Name?', 'offer'))">Go</button>`);
    expect(await page.act(click(), click())).toMatch(/\ndialog prompt "Name\?"\nran 1 of 2 steps -- a dialog opened$/);
    expect((await failure(page.act(click()))).code).toBe('DIALOG_OPEN');
    expect(await page.act({ do: 'dialog', accept: true })).toContain('"Got offer"');
    expect(await page.act(click(), { do: 'dialog', accept: true, text: 'Zoë' })).toContain('Got Zoë');
    expect((await failure(page.act({ do: 'dialog', accept: true }))).code).toBe('NOT_FOUND');
  });

  test('dialogs that come late or in a row can be answered in the same call', async () => {
    const page = await openPage(
      shared,
      `<button onclick="fetch('/slow').then(() => this.after([confirm(1), confirm(2)]))">Go</button>`,
    );
    const answers = [true, false].map((accept) => ({ do: 'dialog', accept }));
    expect(await page.act(click(), ...answers)).toContain('"true,false"');
  });

  test.each([
    ['a link', '<a href="/to-slow" target="_blank">Go</a>'],
    ['a script', `<a href="#" onclick="window.open('/to-slow', 'w', 'width=300')">Go</a>`],
    [
      'a blank window that is sent on',
      `<a href="#" onclick="const w = window.open(); fetch('/slow').then(() => w.location = '/to-slow')">Go</a>`,
    ],
    ['a click with a modifier', '<a href="/to-slow">Go</a>', { modifiers: ['Control'] }],
  ])('a tab from %s is named with its real address', async (_, html, more) => {
    const reply = await (await openPage(shared, html)).act({ ...click('a'), ...more }, click('a'));
    expect(reply).toMatch(/^opened t\d+ "http.*\/slow"\nran 1 of 2 steps -- a new tab opened$/m);
  });

  test('a tab that closes itself gives a head and no body', async () => {
    const page = await openPage(shared, `<button onclick="window.open('/closes')">Go</button>`);
    const [, tab] = /^opened (t\d+)/m.exec(await page.act(click()));
    expect(await page.text('act', { tab, steps: [click()] })).toMatch(/^tab .*\nclosed$/);
  });

  test('a file chooser that comes late is kept from opening', async () => {
    const page = await openPage(
      shared,
      '<button onclick="fetch(`/slow`).then(() => file.click())">Attach</button><input id="file" type="file" hidden>',
    );
    expect(await page.act(click())).toMatch(/^chooser -- .*upload/m);
  });
});

describe('wait', () => {
  test('sees text across elements, frames and shadow roots, but only what shows', async () => {
    const page = await openPage(
      shared,
      `<p>Read <a href="/next">the <b>terms</b></a>, please</p><p hidden>Secret</p><p style="opacity:0">Secret</p><div id="host"></div>
      <iframe src="${shared.site.url('/later', 'localhost')}"></iframe><button onclick="frames[0].postMessage(1, '*')">Go</button>
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<i>In the root</i>'</script>`,
    );
    const waits = ['read the  terms, please', 'In the root', 'In the frame'].map((text) => ({ do: 'wait', text }));
    expect(await page.act(click(), ...waits, { do: 'wait', selector: 'i' })).toContain('"In the frame"');
    const { line } = await failure(page.act({ do: 'wait', text: 'Secret', timeoutSeconds: 0.1 }));
    expect(line).toContain('[WAIT_TIMEOUT] "Secret" does not show after 0.1 s');
  });

  test('waits for things to go, and outlasts a navigation', async () => {
    const page = await openPage(
      shared,
      `<button onclick="setTimeout(() => { this.hidden = true; setTimeout(() => location = '/slow', 200) }, 100)">Go</button>`,
    );
    const gone = { do: 'wait', selector: 'button', gone: true };
    expect(await page.act(click(), gone, { do: 'wait', text: 'Slow' })).toMatch(/\npage\n.*Slow/);
    expect((await failure(page.act({ do: 'wait', text: 'Slow', gone: true, timeoutSeconds: 0 }))).line).toContain(
      'still shows',
    );
  });

  test('tries an expression under any policy until it holds', async () => {
    const headers = { 'content-type': 'text/html', 'content-security-policy': "script-src 'nonce-a'" };
    const page = await openPage(
      shared,
      answer(
        headers,
        '<script nonce="a">onclick = () => setTimeout(() => app = { ready: 1 }, 100)</script><button>Go</button>',
      ),
    );
    const waits = ['app.ready', 'async () => app.ready', 'const { ready } = app; ready'].map((expression) => ({
      do: 'wait',
      expression,
    }));
    expect(await page.act(click(), ...waits)).toContain('\nchanges');
    const fails = async (expression) => (await failure(page.act({ do: 'wait', expression, timeoutSeconds: 0 }))).line;
    expect(await fails('() => false')).toMatch(/WAIT_TIMEOUT.*is not true/);
    expect(await fails('JSON.parse("")')).toMatch(/WAIT_TIMEOUT.*throws "SyntaxError/);
    expect(await fails('app.ready ===')).toMatch(/BAD_ARGUMENT\] expression/);
    expect(await fails('while (true);')).toMatch(/WAIT_TIMEOUT/);
  });
});

describe('downloads', () => {
  test('a click names its download, whatever starts it, and nothing is overwritten', async () => {
    const page = await openPage(
      shared,
      `<a id="a" href="/export">A</a> <a id="b" href="/export" target="_blank">B</a> <a id="c" href="/late.txt" download>C</a>
      <button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt' }).click()">D</button>`,
    );
    const [first, second] = [fileOf(await page.act(click('#a'))), fileOf(await page.act(click('#b')))];
    expect(path.relative(shared.pillion.env.PILLION_STATE, first)).toMatch(/^downloads.[^/]*résumé 1\.csv$/);
    expect(second).toBe(first.replace('.csv', ' (1).csv'));
    expect(contentOf(await page.act(click('#c')))).toBe('late');
    expect(contentOf(await page.act(click()))).toBe('made');
  });

  test('the step waits for the whole file, and saves it over nothing', async () => {
    const page = await openPage(shared, '<a href="/in-parts">Get</a>');
    const get = (saveTo) => page.act({ do: 'download', ref: refOf(page.report, 'link'), saveTo });
    const wanted = path.join(shared.pillion.folder, 'my files', 'é.bin');
    expect(fileOf(await get('my files/é.bin'))).toBe(wanted);
    expect(fs.readFileSync(wanted, 'utf8')).toMatch(/^x{4096}end$/);
    expect(fileOf(await get('my files/é.bin'))).toBe(wanted.replace('.bin', ' (1).bin'));
    await get('my files/é.tar.gz');
    expect(fileOf(await get('my files/é.tar.gz'))).toBe(wanted.replace('.bin', ' (1).tar.gz'));
    expect(fileOf(await get('my files'))).toBe(wanted.replace('é', 'parts'));
    expect((await failure(get('../é.bin'))).code).toBe('PATH_NOT_ALLOWED');
  });

  test("fetches another site's address with the lane's logins, whatever its type", async () => {
    const page = await openPage(
      shared,
      answer(
        { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" },
        '<a href="/paper.pdf">Paper</a>',
      ),
    );
    await page.text('navigate', { url: shared.site.url('/sign-in', 'localhost') });
    await page.text('navigate', { url: page.url });
    const reply = await page.act({ do: 'download', url: shared.site.url('/to-me', 'localhost') });
    expect(contentOf(reply)).toBe('"user=ann"');
    expect(reply).toMatch(/^tab .*\ndownload .*me\.json"\nchanges$/);
    expect(fileOf(await page.act({ do: 'download', url: '/paper.pdf' }))).toMatch(/q1\.pdf$/);
    expect(contentOf(await page.act({ do: 'download', url: 'data:text/plain,inline' }))).toBe('inline');
    expect(contentOf(await page.act({ do: 'download', selector: 'a' }))).toBe('%PDF-1.4');
    expect(await page.call('listTabs')).toMatchObject([{ current: true }]);
  });

  test('fails if no whole file comes', async () => {
    const page = await openPage(shared, '<button>Idle</button><a href="/missing">Lost</a>');
    const fails = async (step) => (await failure(page.act({ do: 'download', ...step }))).line;
    expect(await fails({ url: '/missing' })).toMatch(/DOWNLOAD_FAILED.*status 404/);
    expect(await fails({ url: '/cut' })).toMatch(/DOWNLOAD_FAILED.*(cut off|gave the error)/);
    expect(await fails({ url: import.meta.url })).toMatch(/REFUSED/);
    expect(await fails({ selector: 'button', timeoutSeconds: 0.1 })).toMatch(/DOWNLOAD_FAILED.*no download began/);
    expect(await fails({ selector: 'a' })).toMatch(/DOWNLOAD_FAILED.*status 404/);
  });
});

test('emulate changes this tab alone, until it is undone', async () => {
  const page = await openPage(
    shared,
    `<meta name="viewport" content="width=device-width"><iframe src="${shared.site.url('/scheme', 'localhost')}"></iframe>`,
  );
  const [, tab] = page.report.split(' ');
  const state = (args) =>
    page.evaluate('[innerWidth, navigator.maxTouchPoints > 0, navigator.onLine, matchMedia("(hover)").matches]', args);
  const usual = await state();
  const fetches = () => page.evaluate(`fetch('/scheme', { cache: 'no-store' }).then(() => true, () => false)`);
  await page.act({ do: 'emulate', width: 400, mobile: true }, { do: 'emulate', colorScheme: 'dark' });
  expect(await page.text('navigate', { url: 'reload' })).toContain('"dark true"');
  await page.act({ do: 'emulate', offline: true });
  expect(await state()).toEqual([400, true, false, false]);
  expect(await fetches()).toBe(false);
  expect(await page.text('navigate', { url: page.url, tab: 'new' })).toContain('"dark false"');
  expect(await state()).toEqual(usual);
  await page.text('act', { tab, steps: [{ do: 'emulate', width: 0, mobile: false, offline: false }] });
  expect((await state()).slice(0, 3)).toEqual(usual.slice(0, 3));
  expect(await fetches()).toBe(true);
  await page.text('navigate', { url: 'reload' });
  expect(await state()).toEqual(usual);
});

test('a step that a dialog stops before its input is sent does not count as run', async () => {
  const page = await openPage(shared, `<input id=a onblur="onblur = null; alert('Bad')"><input id=b>`);
  const reply = await page.act({ do: 'fill', selector: '#a', text: 'x' }, { do: 'fill', selector: '#b', text: 'y' });
  expect(reply).toMatch(/^dialog alert "Bad"$.*^ran 1 of 2 steps -- a dialog opened$/ms);
});

test('a frame that is stuck does not keep a selector from the rest of the page', async () => {
  shared.site.pages['/advert'] = `<script>onmessage = () => { for (;;); }</script>`;
  const frame = `<iframe src="${shared.site.url('/advert', 'other.test')}"></iframe>`;
  const page = await openPage(shared, `<p>Here</p>${frame}`);
  await page.evaluate(`frames[0].postMessage(0, '*')`);
  expect(await page.act({ do: 'wait', selector: 'p' })).not.toContain('ran 0');
  await page.call('destroyLane');
});

test('a wait takes the forms of JavaScript that evaluate takes', async () => {
  const page = await openPage(shared, '<p>Here</p>');
  const forms = [
    'await Promise.resolve(VALUE)',
    'const a = VALUE; return a',
    'const a = VALUE; a',
    'let a; () => VALUE',
  ];
  for (const form of forms) {
    await page.act({ do: 'wait', expression: form.replace('VALUE', '1') });
    const waiting = page.act({ do: 'wait', expression: form.replace('VALUE', '0'), gone: true });
    expect(await waiting).not.toContain('ran 0');
  }
  expect(await failure(page.act({ do: 'wait', expression: 'a b' }))).toMatchObject({ code: 'BAD_ARGUMENT' });
});

test('a box that never changes is not taken for checked, however long it is watched', async () => {
  const page = await openPage(
    shared,
    `<div style="position:relative;width:20px"><input type=checkbox onclick="return false">
      <i style="position:absolute;inset:0"></i></div>`,
  );
  expect(await failure(page.act({ do: 'check', selector: 'div' }))).toMatchObject({ code: 'NO_EFFECT' });
});
