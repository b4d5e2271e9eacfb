import { expect, test } from 'vitest';
import { click } from '../../../../../support/input.js';
import { respond, reuseTab } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion({
  '/ok': respond('Saved'),
  '/broken': respond('Sorry', { status: 500 }),
  '/silent': respond('', { status: 500 }),
  '/moved': respond('', { status: 303, headers: { location: '/ok' } }),
  '/misled': respond('', { status: 303, headers: { location: '/broken' } }),
  '/repeated': respond('', { status: 307, headers: { location: '/broken' } }),
  '/cut': (request) => request.socket.destroy(),
});
const load = reuseTab(shared);

const sentIn = (reply) => reply.split('\n').filter((line) => line.startsWith('sent '));
const form = (action) => `<form method=post action="${action}"><button>Go</button></form>`;
const button = (onClick) =>
  `<button>Go</button><script>const post = (url) => fetch(url, { method: 'POST', mode: 'no-cors' }).catch(() => {});
  document.querySelector('button').onclick = () => { ${onClick} }</script>`;

async function expectSent([, html, ...lines]) {
  expect(sentIn(await (await load(html)).act(click()))).toEqual(lines);
}

test.for([
  ['a fetch that fails', button(`post('/broken')`), 'sent POST "/broken" 500'],
  ['a form that is redirected', form('/moved'), 'sent POST "/moved" 303'],
  ['a secret in an address', button(`post('/ok?token=marrow')`), 'sent POST "/ok?token=[redacted]" 200'],
  [
    'a GET, a beacon and another site',
    button(`fetch('/ok'); navigator.sendBeacon('/ok'); post('//localhost:' + location.port + '/ok')`),
  ],
  [
    'many requests',
    button(`['/ok', '/ok', '/ok', '/ok', '/broken'].forEach(post)`),
    'sent POST "/broken" 500',
    'sent POST "/ok" 200',
    'sent POST "/ok" 200',
    'sent 2 more -- traffic lists them',
  ],
])('what is told of %s', expectSent);

thorough.for([
  [
    'an XMLHttpRequest',
    button(`const x = new XMLHttpRequest(); x.open('DELETE', '/ok'); x.send()`),
    'sent DELETE "/ok" 200',
  ],
  ['a form whose error has no body', form('/silent'), 'sent POST "/silent" 500'],
  ['a redirect that ends badly', button(`post('/misled')`), 'sent POST "/misled" 303 -- then "/broken" 500'],
  ['a redirect that repeats it', button(`post('/repeated')`), 'sent POST "/broken" 500', 'sent POST "/repeated" 307'],
  ['a network failure', button(`post('/cut')`), 'sent POST "/cut" failed "net::ERR_EMPTY_RESPONSE"'],
])('what is told of %s', expectSent);

thorough('a request that is pending is said to be, and a later reply gives its answer', async () => {
  const page = await load(button(`window.saved = post('/slow')`));
  const held = shared.site.hold('/slow');
  expect(sentIn(await page.act(click()))).toEqual(['sent POST "/slow" pending']);
  (await held).writeHead(409).end();
  await page.evaluate('saved.then(() => null)');
  expect(sentIn(await page.observe())).toEqual(['sent POST "/slow" 409']);
});
