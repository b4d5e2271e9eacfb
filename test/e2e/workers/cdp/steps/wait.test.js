import { describe, expect, test } from 'vitest';
import { click } from '../../../../support/input.js';
import { openPage, respond, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/slow': respond('<h1>Slow</h1>', { delayMs: 200 }),
  '/later': '<p id="out"></p><script>onmessage = () => setTimeout(() => out.append("In the frame"), 100)</script>',
});
const load = reuseTab(shared);

test('finds text across elements, frames and shadow roots', async () => {
  const page = await load(
    `<p>Read <a href="/next">the <b>terms</b></a>, please</p><div id="host"></div>
      <iframe src="${shared.site.url('/later', 'localhost')}"></iframe><button onclick="frames[0].postMessage(1, '*')">Go</button>
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<i>In the root</i>'</script>`,
  );
  const waits = ['read the  terms, please', 'In the root', 'In the frame'].map((text) => ({ do: 'wait', text }));
  expect(await page.act(click(), ...waits, { do: 'wait', selector: 'i' })).toContain('"In the frame"');
});

test('does not count hidden text', async () => {
  const page = await load('<p hidden>Secret</p><p style="opacity:0">Secret</p>');
  const { line } = await failure(page.act({ do: 'wait', text: 'Secret', timeoutSeconds: 0.1 }));
  expect(line).toContain('[WAIT_TIMEOUT] "Secret" does not show after 0.1 s');
});

test('reports text that comes later than settling would wait for', async () => {
  const page = await load(`<button ondblclick="setTimeout(() => this.after('Finished'), 700)">Go</button>`);
  expect(await page.act({ do: 'dblclick', selector: 'button' }, { do: 'wait', text: 'Finished' })).toContain(
    '+ "Finished"',
  );
});

thorough('waits for an element to go, and carries on across a navigation', async () => {
  const page = await load(
    `<button onclick="setTimeout(() => { this.hidden = true; setTimeout(() => location = '/slow', 200) }, 100)">Go</button>`,
  );
  const gone = { do: 'wait', selector: 'button', gone: true };
  expect(await page.act(click(), gone, { do: 'wait', text: 'Slow' })).toMatch(/\npage\n.*Slow/);
  expect((await failure(page.act({ do: 'wait', text: 'Slow', gone: true, timeoutSeconds: 0 }))).line).toContain(
    'still shows',
  );
});

describe('an expression', () => {
  test('is tried until it is true, under any content security policy', async () => {
    const headers = { 'content-security-policy': "script-src 'nonce-a'" };
    const html =
      '<script nonce="a">onclick = () => setTimeout(() => app = { ready: 1 }, 100)</script><button>Go</button>';
    const page = await load(respond(html, { headers }));
    const waits = ['app.ready', 'async () => app.ready', 'const { ready } = app; ready'].map((expression) => ({
      do: 'wait',
      expression,
    }));
    expect(await page.act(click(), ...waits)).toContain('\nchanges');
  });

  test.for([
    ['() => false', /WAIT_TIMEOUT.*is not true/],
    ['JSON.parse("")', /WAIT_TIMEOUT.*throws "SyntaxError/],
    ['app.ready ===', /BAD_ARGUMENT\] expression/],
    ['a b', /BAD_ARGUMENT\] expression/],
  ])('%j fails, with the cause', async ([expression, pattern]) => {
    const page = await load('');
    expect((await failure(page.act({ do: 'wait', expression, timeoutSeconds: 0 }))).line).toMatch(pattern);
  });

  thorough('that loops for ever times out', async () => {
    const page = await openPage(shared, '');
    const waiting = page.act({ do: 'wait', expression: 'while (true);', timeoutSeconds: 0 });
    expect((await failure(waiting)).code).toBe('WAIT_TIMEOUT');
  });

  test.for(['await Promise.resolve(VALUE)', 'const a = VALUE; return a', 'const a = VALUE; a', 'let a; () => VALUE'])(
    'may be written as %j, as for evaluate',
    async (form) => {
      const page = await load('<p>Here</p>');
      await page.act({ do: 'wait', expression: form.replace('VALUE', '1') });
      const waiting = page.act({ do: 'wait', expression: form.replace('VALUE', '0'), gone: true });
      expect(await waiting).not.toContain('ran 0');
    },
  );
});
