import { describe, expect, test } from 'vitest';
import { openPage, respond } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const slowly = (body, type) => respond(body, { type, delayMs: 100 });
const endless = (headers) => (_, response) => response.writeHead(200, headers).write('data: 1\n\n');

const shared = sharePillion({
  '/first': slowly('/second'),
  '/second': slowly('Arrived'),
  '/module.js': slowly('out.textContent = "Arrived"', 'text/javascript'),
  '/late-body': (_, response) => {
    response.writeHead(200).flushHeaders();
    setTimeout(() => response.end('Arrived'), 200);
  },
  '/fetches': '<p id="out"></p><script>fetch("/second").then((r) => r.text()).then((t) => out.append(t))</script>',
  '/asks': `<button onclick="fetch('/second').then((r) => r.text()).then((t) => this.after(t))">Go</button>`,
  '/worker.js': respond('', { type: 'text/javascript' }),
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

describe('the reply to a click shows the result of', () => {
  async function expectArrival([, onClick]) {
    const reply = await (await pageThat(onClick)).act(CLICK);
    expect(reply).toContain('"Arrived"');
    expect(reply).not.toContain('unsettled');
  }

  test.for([
    ['chained fetches', `get('/first').then(get).then(show)`],
    ['a lazy script', `import('/module.js')`],
    ['a timer, and the fetch after it', `setTimeout(() => get('/second').then(show), 150)`],
    ['two animation frames', `show('Soon'); requestAnimationFrame(() => requestAnimationFrame(() => show()))`],
    ['a fade', `out.style.opacity = 0; show(); out.offsetTop; out.style.cssText = 'transition: opacity .1s .2s'`],
    ['a navigation after a fetch', `get('/first').then(() => (location = '/fetches'))`],
  ])('%s', expectArrival);

  thorough.for([
    ['a body that comes after its headers', `get('/late-body').then(show)`],
    ['a timer that runs while the page shows a progress message', `show('Saving…'); setTimeout(show, 700)`],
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
  ])('%s', expectArrival);

  test('a fetch in a cross-site frame', async () => {
    const page = await openPage(shared, `<iframe src="${shared.site.url('/asks', 'localhost')}"></iframe>`);
    expect(await page.act(CLICK)).toContain('"Arrived"');
  });

  thorough('a fetch that is repeated by every click, which is no poll', async () => {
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

test('the reply to a hover shows a submenu that opens after a tooltip', async () => {
  const page = await pageThat('', `<b onmouseenter="show('Tip'); setTimeout(show, 300)">More</b>`);
  expect(await page.act({ do: 'hover', selector: 'b' })).toContain('"Arrived"');
});

thorough('an application that shows nothing within the cap is waited for', async () => {
  shared.site.pages['/heavy.js'] = respond('app.append("Arrived")', { type: 'text/javascript', delayMs: 6500 });
  const page = await openPage(shared, '<div id=app></div><script>import("/heavy.js")</script>');
  expect(page.report).toMatch(/"\npage\n"Arrived"$/);
});

thorough('polls, streams and endless animations that a click starts are not waited for', async () => {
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

test('a page with an image that never loads and an open event stream settles, and can be used', async () => {
  const page = await pageThat('show()', `<img src="/never"><script>new EventSource('/events')</script>`);
  expect(page.report).not.toContain('unsettled');
  expect(await page.act(CLICK)).toContain('"Arrived"');
});

thorough('a request that is never answered makes one reply unsettled, and not the next', async () => {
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
