import { describe, expect, test } from 'vitest';
import { openPage } from './support/pages.js';
import { ownPillion, sharePillion } from './support/shared.js';

const late =
  (ms, body, type = 'text/html') =>
  (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), ms);
const endless = (headers) => (_, response) => response.writeHead(200, headers).write('data: 1\n\n');

const shared = sharePillion({
  '/first': late(100, '/second'),
  '/second': late(100, 'Arrived'),
  '/module.js': late(100, 'out.textContent = "Arrived"', 'text/javascript'),
  '/late-body': (_, response) => {
    response.writeHead(200).flushHeaders();
    setTimeout(() => response.end('Arrived'), 200);
  },
  '/fetches': '<p id="out"></p><script>fetch("/second").then((r) => r.text()).then((t) => out.append(t))</script>',
  '/asks': `<button onclick="fetch('/second').then((r) => r.text()).then((t) => this.after(t))">Go</button>`,
  '/worker.js': late(0, '', 'text/javascript'),
  '/events': endless({ 'content-type': 'text/event-stream' }),
  '/unread': endless({ 'cache-control': 'no-store' }),
  '/never': () => {},
});

const CLICK = { do: 'click', selector: 'button' };
const SHOW = `const show = (text = 'Arrived') => { out.textContent = text; };
  const get = (url) => fetch(url).then((response) => response.text());`;
const pageThat = (onClick, rest = '') =>
  openPage(
    shared,
    `<button>Go</button><p id="out"></p>${rest}<script>${SHOW}
    document.querySelector('button').onclick = () => { ${onClick} };</script>`,
  );

describe('the reply to a click shows what comes of', () => {
  test.each([
    ['chained fetches', `get('/first').then(get).then(show)`],
    ['a body that comes after its headers', `get('/late-body').then(show)`],
    ['a lazy script', `import('/module.js')`],
    ['a timer, and the fetch after it', `setTimeout(() => get('/second').then(show), 150)`],
    ['a timer behind a sign to wait', `show('Saving…'); setTimeout(show, 700)`],
    ['two animation frames', `show('Soon'); requestAnimationFrame(() => requestAnimationFrame(() => show()))`],
    ['a fade', `out.style.opacity = 0; show(); out.offsetTop; out.style.cssText = 'transition: opacity .1s .2s'`],
    [
      'an animation in a new shadow root',
      `const host = document.createElement('div');
      host.attachShadow({ mode: 'open' }).innerHTML =
        '<style>@keyframes in { from { opacity: 0 } } p { animation: in .1s .2s both }</style><p>Arrived</p>';
      out.append(host);`,
    ],
    ['a new frame that fetches', `out.innerHTML = '<iframe src="/fetches"></iframe>'`],
    [
      'a new cross-site frame that fetches',
      `out.innerHTML = '<iframe src="//localhost:' + location.port + '/fetches">'`,
    ],
    ['a navigation after a fetch', `get('/first').then(() => (location = '/fetches'))`],
  ])('%s', async (_, onClick) => {
    const reply = await (await pageThat(onClick)).act(CLICK);
    expect(reply).toContain('"Arrived"');
    expect(reply).not.toContain('unsettled');
  });

  test('a fetch in a cross-site frame', async () => {
    const page = await openPage(shared, `<iframe src="${shared.site.url('/asks', 'localhost')}"></iframe>`);
    expect(await page.act(CLICK)).toContain('"Arrived"');
  });

  test('the same fetch, every time', async () => {
    const page = await pageThat(
      `get('/first').then(get).then((text) => show(text + (window.n = (window.n ?? 0) + 1)))`,
    );
    for (const round of [1, 2, 3, 4]) expect(await page.act(CLICK)).toContain(`"Arrived${round}"`);
  });
});

test('the reply to typing shows what a debounced search finds', async () => {
  const page = await pageThat(
    '',
    `<input oninput="show('Typed'); clearTimeout(window.t); t = setTimeout(() => get('/second').then(show), 250)">`,
  );
  expect(await page.act({ do: 'type', selector: 'input', text: 'ry' })).toContain('"Arrived"');
});

test('a page that never rests settles all the same', async () => {
  const page = await pageThat(
    `show(); new EventSource('/events'); fetch('/unread'); new Image().src = '/never'; new Worker('/worker.js');
    (function poll() { get('/first').then(poll); })();
    (function tick() { clock.textContent = performance.now(); requestAnimationFrame(tick); })();
    clock.animate({ rotate: '1turn' }, { duration: 500, iterations: Infinity });
    out.animate({ translate: '9px' }, 60000);`,
    '<p id="clock"></p>',
  );
  const reply = await page.act(CLICK);
  expect(reply).toContain('"Arrived"');
  expect(reply).not.toContain('unsettled');
});

test('a request that is never answered makes one reply unsettled, and not the next', async () => {
  const page = await pageThat(`show('Sent'); window.sent ??= fetch('/never')`);
  expect(await page.act(CLICK)).toMatch(/^unsettled\nchanges\n.*"Sent"/ms);
  expect(await page.act(CLICK)).not.toContain('unsettled');
});

test('a page whose scripts are forbidden settles', async () => {
  const page = await openPage(shared, (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': 'sandbox' })
      .end('<details><summary>More</summary>Arrived</details>'),
  );
  expect(page.report).not.toContain('unsettled');
  expect(await page.act({ do: 'click', selector: 'summary' })).toMatch(/"\nchanges\n.*"Arrived"/s);
});

// Chrome would give a page out of sight one frame a second.
const draws = `new Promise((resolve) => {
  let frames = 0;
  const draw = () => ((document.body.textContent = ++frames) < 40 ? requestAnimationFrame(draw) : resolve(true));
  setTimeout(resolve, 20000, false);
  draw();
})`;

test('a page out of sight goes on drawing at full speed, also after it has moved to another site', async () => {
  const page = await openPage(shared, '<p>0</p>');
  expect(await page.evaluate(draws)).toBe(true);
  await page.text('navigate', { url: page.url.replace('127.0.0.1', 'localhost') });
  expect(await page.evaluate(draws)).toBe(true);
});

test('a headless tab draws at full speed, alone, behind a popup and after it has closed, in any jar', async () => {
  const agent = await ownPillion({ PILLION_DISPLAY: 'headless' }).connect();
  shared.site.pages['/jar'] = '<p>0</p>';
  for (const isolated of [false, true]) {
    const lane = await agent.text('openLane', { isolated });
    const evaluate = async (expression, tab) => (await agent.json('evaluate', { lane, tab, expression })).returned;
    const [, tab] = (await agent.text('navigate', { lane, url: shared.site.url('/jar') })).split(' ');
    for (const before of ['0', 'void (popup = open("/jar"))', 'popup.close()']) {
      await evaluate(before, tab);
      expect(await evaluate(draws, tab), before).toBe(true);
    }
  }
});
