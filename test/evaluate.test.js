import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openPage, refOf } from './support/pages.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';
import { thorough } from './support/thorough.js';

const shared = sharePillion({
  '/inner': '<script>where = "inner"</script><button>Inside</button>',
  '/started': '',
  '/next': '<title>Next</title>',
  '/strict': (_, response) =>
    response
      .writeHead(200, {
        'content-type': 'text/html',
        'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'; sandbox",
      })
      .end('<title>Strict</title><button>Go</button>'),
});
const framed = () => `<script>where = "top"</script><iframe src="${shared.site.url('/inner', 'localhost')}"></iframe>`;

test('takes code as people type it', async () => {
  const page = await openPage(shared, '<script>let own = 7</script><p class="a b">Hi</p><input required>');
  for (const [expression, value] of [
    ['own + 1 // a comment', 8],
    ['{a: 1, b: [undefined, NaN]}', { a: 1, b: [null, null] }],
    ['undefined', null],
    ['Promise.resolve("42")', '42'],
    ['async () => own;', 7],
    ['function () { return 2 }', 2],
    ['const n = await Promise.resolve(2); n * 2', 4],
    ['const n = 3\nreturn n', 3],
    ['const n = 3; ({ n });;', { n: 3 }],
    ['if (own > 9) "big"; else { "small" }', 'small'],
    ['try { missing } catch (error) { error.name }', 'ReferenceError'],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['document.querySelector("p").classList', ['a', 'b']],
    ['const twice = {}; [twice, twice]', [{}, {}]],
    ['"😀".slice(0, 1)', '\ud83d'],
  ]) {
    expect(await page.evaluate(expression), expression).toEqual(value);
  }
  expect(await page.evaluate('document.querySelector("input").validity')).toMatchObject({ valueMissing: true });
  expect(await page.text('evaluate', { expression: '1' })).toMatch(/^\{"tab":"t\d+","returned":1\}$/);
});

test('names the cause of a failure, and runs nothing twice', async () => {
  const page = await openPage(shared, '<script>runs = 0</script>');
  for (const [expression, cause] of [
    ['runs++; throw new SyntaxError("a\\nb")', '"SyntaxError: a\\nb"'],
    ['runs++; )', 'does not parse'],
    ['Promise.reject({ status: 500 })', 'status'],
    ['const a = { b: {} }; a.b.c = a; a', 'result.b.c is part of a cycle'],
    ['[document.body]', 'result[0] is a DOM node'],
    ['1n', 'BigInt'],
    ['window', 'Window'],
    ['new Map()', 'Map'],
  ]) {
    expect(await failure(page.evaluate(expression))).toMatchObject({
      code: 'EVALUATE_FAILED',
      line: expect.stringContaining(cause),
    });
  }
  expect(await page.evaluate('runs')).toBe(1);
  const left = await failure(page.evaluate('location = "/next"; new Promise(() => {})'));
  expect(left.line).toMatch(/EVALUATE_FAILED.*replaced/);
});

test('works under a strict content policy, and on a page that has replaced its built-ins', async () => {
  const page = await openPage(
    shared,
    '<script>JSON.stringify = () => "}"; Array.prototype.toJSON = () => "no"; Promise = eval = null</script>',
  );
  expect(await page.evaluate('({ list: [1] })')).toEqual({ list: [1] });
  const ref = refOf(await page.text('navigate', { url: shared.site.url('/strict') }), 'button', 'Go');
  expect(await page.evaluate('const title = await document.title; title')).toBe('Strict');
  expect(await page.evaluate('(button) => button.textContent', { ref })).toBe('Go');
});

test("passes a ref's element, in the main world of its own frame", async () => {
  const page = await openPage(shared, framed());
  const ref = refOf(page.report, 'button', 'Inside');
  expect(await page.evaluate('(button) => [where, button.textContent]', { ref })).toEqual(['inner', 'Inside']);
  await page.evaluate('(button) => button.remove()', { ref });
  expect((await failure(page.evaluate('(button) => 1', { ref }))).code).toBe('STALE_REF');
});

test('saves a result that is too long for a reply', async () => {
  const page = await openPage(shared, '');
  const { savedTo } = await page.call('evaluate', { expression: '"x".repeat(50000)' });
  expect(JSON.parse(fs.readFileSync(savedTo, 'utf8'))).toHaveLength(50_000);
});

test('answers when a dialog opens, and sends nothing while it is open', async () => {
  const page = await openPage(shared, '');
  expect(await page.call('evaluate', { expression: 'confirm("Sure?")' })).toMatchObject({
    returned: null,
    dialog: { type: 'confirm', message: 'Sure?' },
  });
  expect((await failure(page.evaluate('window.ran = true'))).code).toBe('DIALOG_OPEN');
  await page.act({ do: 'dialog', accept: true });
  expect(await page.evaluate('window.ran')).toBe(null);
});

test('a cancel frees the page, and a cross-site frame', async () => {
  const page = await openPage(shared, framed());
  for (const ref of [undefined, refOf(page.report, 'button', 'Inside')]) {
    const [cancel, path] = [new AbortController(), `/started-${ref}`];
    const expression = `navigator.sendBeacon("${path}"); for (;;);`;
    const call = failure(page.text('evaluate', { expression, ref }, { signal: cancel.signal }));
    await shared.site.saw(path);
    cancel.abort();
    await call;
    const started = performance.now();
    expect(await page.evaluate('where', { ref })).toBe(ref ? 'inner' : 'top');
    expect(performance.now() - started).toBeLessThan(9000);
  }
});

test('runs once whatever the page has done to its clock', async () => {
  for (const clock of ['() => 0', '() => { throw 1 }']) {
    const page = await openPage(shared, `<script>runs = 0; Date.now = ${clock}</script>`);
    expect([await page.evaluate('++runs'), await page.evaluate('runs')]).toEqual([1, 1]);
  }
});

/** Stops the page's thread until the response that this gives is ended. It then runs `next`. */
async function keepBusy(page, next = '') {
  const held = shared.site.hold('/held');
  const wait = 'const request = new XMLHttpRequest(); request.open("GET", "/held", false); request.send()';
  await page.evaluate(`void setTimeout(() => { ${wait}; ${next} })`);
  return held;
}

test('what a busy page has kept waiting does not run once the call is given up', async () => {
  const page = await openPage(shared, '<script>runs = 0</script>');
  const [response, cancel] = [await keepBusy(page), new AbortController()];
  await failure(
    page.text('evaluate', { expression: '++runs' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  );
  // This is answered behind the cancel.
  await page.text('listTabs');
  response.end();
  expect(await page.evaluate('runs')).toBe(0);
});

test("a dialog of the page's own that comes before the expression's turn fails the call", async () => {
  const page = await openPage(shared, '<script>runs = 0</script>');
  const held = await keepBusy(page, 'alert("Mine")');
  const call = page.text('evaluate', { expression: '++runs' }, { onprogress: () => held.end() });
  expect(await failure(call)).toMatchObject({ code: 'DIALOG_OPEN' });
  await page.act({ do: 'dialog', accept: true });
  expect(await page.evaluate('runs')).toBe(0);
});

thorough('ends an endless loop, before or after an await, and frees the page', async () => {
  const looping = async (expression) => {
    const page = await openPage(shared, '<title>Kept</title>');
    expect((await failure(page.evaluate(expression))).line).toMatch(/EVALUATE_FAILED.*did not answer for 10 s/);
    expect(await page.evaluate('document.title')).toBe('Kept');
  };
  await Promise.all(['for (;;);', 'await fetch("/started"); for (;;);'].map(looping));
});
