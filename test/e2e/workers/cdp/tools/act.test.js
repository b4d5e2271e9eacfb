import { describe, expect, test } from 'vitest';
import { click, fill, openNoting } from '../../../../support/input.js';
import { bodyOf, openPage, refOf, respond, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const NEXT = '<h1>Next</h1><button onclick="this.after(`Pressed`)">On</button>';

const shared = sharePillion({
  '/next': NEXT,
  '/slow': respond('<h1>Slow</h1>', { delayMs: 200 }),
  '/to-slow': respond('', { status: 302, headers: { location: '/slow' } }),
  '/closes': '<button onclick="window.close()">Allow</button>',
});
const load = reuseTab(shared);

describe('checking', () => {
  test('no step runs if a later one is wrong', async () => {
    const page = await load(NEXT);
    expect((await failure(page.act(click(), { do: 'press' }))).code).toBe('BAD_ARGUMENT');
    expect(await page.observe()).not.toContain('Pressed');
  });

  test('a field that is null counts as absent', async () => {
    const page = await load(NEXT);
    expect(await page.act({ ...click(), ref: null, text: null })).toContain('Pressed');
  });
});

describe('stopping', () => {
  test('a failure is reported with the changes of the steps before it', async () => {
    const page = await load(NEXT);
    const { code, message } = await failure(page.act(click(), click('#none'), click()));
    expect(code).toBe('NOT_FOUND');
    expect(message).toMatch(/^ran 1 of 3 steps -- step 2 \(click\) failed\nchanges\n.*\+ "Pressed"$/ms);
  });

  test('a new page stops the steps, and is reported whole', async () => {
    const page = await load('<a href="/next">Next</a>');
    const reply = await page.act(click('a'), click());
    expect(reply).toMatch(/^ran 1 of 2 steps -- a new page loaded\npage\n/m);
    expect(bodyOf(reply)).toEqual(['heading "Next" level=1', 'button "On"']);
  });

  test('a new page does not stop the steps if a wait is next', async () => {
    const page = await load('<a href="/next">Next</a>');
    expect(await page.act(click('a'), { do: 'wait', selector: 'h1' }, click())).toMatch(/next"\npage\n.*Pressed/s);
  });

  thorough('a query narrows the report, unless the steps stopped early', async () => {
    shared.site.pages['/long'] = `${'<p>Filler</p>'.repeat(3000)}<button>Last</button>`;
    const page = await load('<a href="/long">Next</a>');
    const act = (...steps) => page.text('act', { steps, query: 'last' });
    expect(bodyOf(await act(click('a')))).toEqual(['text "Filler"', 'button "Last"']);
    expect((await failure(act(click('#none')))).message).toMatch(/failed\nchanges\nnothing changed$/);
  });

  test('a link to an error page gives its status', async () => {
    const page = await load('<a href="/missing">Next</a>');
    expect(await page.act(click('a'))).toMatch(/^status 404\npage/m);
  });

  test('a step that a dialog stops before its input is sent does not count as run', async () => {
    const page = await openPage(shared, `<input id=a onblur="onblur = null; alert('Bad')"><input id=b>`);
    const reply = await page.act({ do: 'fill', selector: '#a', text: 'x' }, { do: 'fill', selector: '#b', text: 'y' });
    expect(reply).toMatch(/^dialog alert "Bad"$.*^ran 1 of 2 steps -- a dialog opened$/ms);
  });

  test('a file chooser that the page asks for after a fetch is reported, and does not open', async () => {
    const page = await openPage(
      shared,
      '<button onclick="fetch(`/slow`).then(() => file.click())">Attach</button><input id="file" type="file" hidden>',
    );
    expect(await page.act(click())).toMatch(/^chooser -- .*upload/m);
  });

  thorough('a frame whose script loops does not stop a selector from matching elsewhere', async () => {
    shared.site.pages['/advert'] = `<script>onmessage = () => { for (;;); }</script>`;
    const frame = `<iframe src="${shared.site.url('/advert', 'other.test')}"></iframe>`;
    const page = await openPage(shared, `<p>Here</p>${frame}`);
    await page.evaluate(`frames[0].postMessage(0, '*')`);
    expect(await page.act({ do: 'wait', selector: 'p' })).not.toContain('ran 0');
    await page.call('destroyLane');
  });
});

describe('other tabs', () => {
  async function expectOpened([, html, more]) {
    const reply = await (await openPage(shared, html)).act({ ...click('a'), ...more }, click('a'));
    expect(reply).toMatch(/^opened t\d+ "http.*\/slow"\nran 1 of 2 steps -- a new tab opened$/m);
  }

  test.for([['a link', '<a href="/to-slow" target="_blank">Go</a>']])(
    'a tab opened by %s is named with its address after redirects',
    expectOpened,
  );

  thorough.for([
    ['a script', `<a href="#" onclick="window.open('/to-slow', 'w', 'width=300')">Go</a>`],
    [
      'a script that navigates it later',
      `<a href="#" onclick="const w = window.open(); fetch('/slow').then(() => w.location = '/to-slow')">Go</a>`,
    ],
    ['a click with a modifier', '<a href="/to-slow">Go</a>', { modifiers: ['Control'] }],
  ])('a tab opened by %s is named with its address after redirects', expectOpened);

  thorough('a tab that closes itself gives a head and no body', async () => {
    const page = await openPage(shared, `<button onclick="window.open('/closes')">Go</button>`);
    const [, tab] = /^opened (t\d+)/m.exec(await page.act(click()));
    expect(await page.text('act', { tab, steps: [click()] })).toMatch(/^tab .*\nclosed$/);
  });

  test('a cross-site popup can be filled in, and work goes on in its opener once it has closed itself', async () => {
    shared.site.pages['/ask'] =
      `<input id="who"><button onclick="opener.postMessage(who.value, '*'); window.close()">Send</button>`;
    const page = await openNoting(
      shared,
      `<button onclick="window.open('${shared.site.url('/ask', 'localhost')}', '', 'width=400')">Open</button>
      <a href="#" onclick="note('opener')">Stay</a>`,
    );
    const [, tab] = /^opened (t\d+)/m.exec(await page.act(click()));
    expect(await page.text('act', { tab, steps: [fill('#who', 'Ann'), click()] })).toMatch(/^closed$/m);
    expect(await page.notes(1)).toEqual(['Ann']);
    await page.text('act', { tab: page.tab, steps: [{ do: 'click', ref: page.ref('link') }] });
    expect(await page.notes()).toEqual(['Ann', 'opener']);
  });

  thorough("a link's new tab is listed and can be used, and the first tab is still there afterwards", async () => {
    const page = await openPage(shared, '<a href="/next" target="_blank">Go</a>');
    await page.act(click('a'));
    const { tab } = (await page.call('listTabs')).find(({ url }) => url.endsWith('/next'));
    const ref = refOf(await page.observe({ tab }), 'button');
    expect(await page.act({ do: 'click', ref })).toContain('+ "Pressed"');
    expect(bodyOf(await page.observe({ tab: page.tab }))).toEqual(['link "Go"']);
  });
});
