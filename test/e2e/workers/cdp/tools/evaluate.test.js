import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openPage, refOf, respond, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/inner': '<script>where = "inner"</script><button>Inside</button>',
  '/started': '',
  '/next': '<title>Next</title>',
});
const load = reuseTab(shared);
const framed = () => `<script>where = "top"</script><iframe src="${shared.site.url('/inner', 'localhost')}"></iframe>`;

describe('the result', () => {
  test.for([
    ['own + 1 // a comment', 8],
    ['{a: 1, b: [undefined, NaN]}', { a: 1, b: [null, null] }],
    ['undefined', null],
    ['Promise.resolve("42")', '42'],
    ['async () => own;', 7],
    ['const n = await Promise.resolve(2); n * 2', 4],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['document.querySelector("p").classList', ['a', 'b']],
    ['const twice = {}; [twice, twice]', [{}, {}]],
    ['"😀".slice(0, 1)', '\ud83d'],
    ['document.querySelector("input").validity', expect.objectContaining({ valueMissing: true })],
  ])('of %j is returned as JSON', async ([expression, value]) => {
    const page = await load('<script>let own = 7</script><p class="a b">Hi</p><input required>');
    expect(await page.evaluate(expression)).toEqual(value);
  });

  test('comes with the tab, and nothing else', async () => {
    const page = await load('');
    expect(await page.text('evaluate', { expression: '1' })).toMatch(/^\{"tab":"t\d+","returned":1\}$/);
  });

  test('is saved to a file if it is too long for a reply', async () => {
    const page = await load('');
    const { savedTo } = await page.call('evaluate', { expression: '"x".repeat(50000)' });
    expect(JSON.parse(fs.readFileSync(savedTo, 'utf8'))).toHaveLength(50_000);
  });
});

describe('a failure', () => {
  test.for([
    ['Promise.reject({ status: 500 })', 'status'],
    ['const a = { b: {} }; a.b.c = a; a', 'result.b.c is part of a cycle'],
    ['[document.body]', 'result[0] is a DOM node'],
    ['1n', 'BigInt'],
    ['window', 'Window'],
    ['new Map()', 'Map'],
  ])('of %j names its cause', async ([expression, cause]) => {
    const page = await load('');
    expect(await failure(page.evaluate(expression))).toMatchObject({
      code: 'EVALUATE_FAILED',
      line: expect.stringContaining(cause),
    });
  });

  test.for([
    ['runs++; throw new SyntaxError("a\\nb")', 1, '"SyntaxError: a\\nb"'],
    ['runs++; )', 0, 'does not parse'],
  ])('of %j comes after %i runs of it', async ([expression, runs, cause]) => {
    const page = await load('<script>runs = 0</script>');
    expect(await failure(page.evaluate(expression))).toMatchObject({
      code: 'EVALUATE_FAILED',
      line: expect.stringContaining(cause),
    });
    expect(await page.evaluate('runs')).toBe(runs);
  });

  test('says so if the page was replaced', async () => {
    const page = await load('');
    const left = await failure(page.evaluate('location = "/next"; new Promise(() => {})'));
    expect(left.line).toMatch(/EVALUATE_FAILED.*replaced/);
  });
});

describe('the expression runs', () => {
  test('on a page that has replaced its built-ins', async () => {
    const page = await load(
      '<script>JSON.stringify = () => "}"; Array.prototype.toJSON = () => "no"; Promise = eval = null</script>',
    );
    expect(await page.evaluate('({ list: [1] })')).toEqual({ list: [1] });
  });

  test('under a content security policy that forbids scripts', async () => {
    const headers = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'; sandbox" };
    const page = await openPage(shared, respond('<title>Strict</title><button>Go</button>', { headers }));
    const ref = page.ref('button', 'Go');
    expect(await page.evaluate('const title = await document.title; title')).toBe('Strict');
    expect(await page.evaluate('(button) => button.textContent', { ref })).toBe('Go');
  });

  test.for(['() => 0', '() => { throw 1 }'])('once on a page whose Date.now is %s', async (clock) => {
    const page = await load(`<script>runs = 0; Date.now = ${clock}</script>`);
    expect([await page.evaluate('++runs'), await page.evaluate('runs')]).toEqual([1, 1]);
  });

  test("in the main world of a ref's frame, and is given the ref's element", async () => {
    const page = await load(framed());
    const ref = refOf(page.report, 'button', 'Inside');
    expect(await page.evaluate('(button) => [where, button.textContent]', { ref })).toEqual(['inner', 'Inside']);
    await page.evaluate('(button) => button.remove()', { ref });
    expect((await failure(page.evaluate('(button) => 1', { ref }))).code).toBe('STALE_REF');
  });
});

describe('a page that is stopped or busy', () => {
  test('a dialog that the expression opens is reported at once, and nothing else runs until it is answered', async () => {
    const page = await openPage(shared, '');
    expect(await page.call('evaluate', { expression: 'confirm("Sure?")' })).toMatchObject({
      returned: null,
      dialog: { type: 'confirm', message: 'Sure?' },
    });
    expect((await failure(page.evaluate('window.ran = true'))).code).toBe('DIALOG_OPEN');
    await page.act({ do: 'dialog', accept: true });
    expect(await page.evaluate('window.ran')).toBe(null);
  });

  thorough.for([
    ['the page', 'top'],
    ['a cross-site frame', 'inner'],
  ])('cancelling the call ends a loop in %s', async ([, where]) => {
    const page = await openPage(shared, framed());
    const ref = where === 'inner' ? page.ref('button', 'Inside') : undefined;
    const [cancel, started, freed] = [new AbortController(), `/started-${where}`, `/freed-${where}`];
    // The timer can fire only once the loop has been ended.
    const expression = `setTimeout(() => navigator.sendBeacon("${freed}")); navigator.sendBeacon("${started}"); for (;;);`;
    const call = failure(page.text('evaluate', { expression, ref }, { signal: cancel.signal }));
    await shared.site.saw(started);
    cancel.abort();
    await call;
    await shared.site.saw(freed);
    expect(await page.evaluate('where', { ref })).toBe(where);
  });

  /** Blocks the page's thread until the returned response is ended. The page then runs the code in `next`. */
  async function keepBusy(page, next = '') {
    const held = shared.site.hold('/held');
    const wait = 'const request = new XMLHttpRequest(); request.open("GET", "/held", false); request.send()';
    await page.evaluate(`void setTimeout(() => { ${wait}; ${next} })`);
    return held;
  }

  thorough(
    "an expression that is queued behind the page's own code does not run once the call is cancelled",
    async () => {
      const page = await openPage(shared, '<script>runs = 0</script>');
      const [response, cancel] = [await keepBusy(page), new AbortController()];
      await failure(
        page.text('evaluate', { expression: '++runs' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
      );
      // Messages are handled in order, so the cancellation has arrived once this call returns.
      await page.text('listTabs');
      response.end();
      expect(await page.evaluate('runs')).toBe(0);
    },
  );

  thorough('the call fails if the page opens a dialog before the expression has run', async () => {
    const page = await openPage(shared, '<script>runs = 0</script>');
    const held = await keepBusy(page, 'alert("Mine")');
    const call = page.text('evaluate', { expression: '++runs' }, { onprogress: () => held.end() });
    expect(await failure(call)).toMatchObject({ code: 'DIALOG_OPEN' });
    await page.act({ do: 'dialog', accept: true });
    expect(await page.evaluate('runs')).toBe(0);
  });

  thorough('an endless loop is ended, before or after an await, and the page survives', async () => {
    const looping = async (expression) => {
      const page = await openPage(shared, '<title>Kept</title>');
      expect((await failure(page.evaluate(expression))).line).toMatch(/EVALUATE_FAILED.*did not answer for 10 s/);
      expect(await page.evaluate('document.title')).toBe('Kept');
    };
    await Promise.all(['for (;;);', 'await fetch("/started"); for (;;);'].map(looping));
  });
});
