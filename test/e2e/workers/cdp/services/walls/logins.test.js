import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lackOf } from '../../../../../../src/actors/display/programs.ts';
import { failure } from '../../../../../support/pillion.js';
import { ownPillion, sharePillion } from '../../../../../support/shared.js';
import { startSite } from '../../../../../support/site.js';
import { thorough, tiered } from '../../../../../support/thorough.js';
import {
  ARTICLE,
  answer,
  frame,
  held,
  inShadow,
  PASSWORD_FORM,
  publish,
  redirect,
} from '../../../../../support/walls.js';

const site = await startSite();
const shared = sharePillion();
let lane;

beforeAll(async () => {
  lane = await shared.agent.lane();
});
afterAll(() => site.close());

const LOGIN = { wallChecked: true, blocked: { name: 'login-wall', kind: 'login' } };
const clean = { tab: expect.any(String), returned: null, wallChecked: true };
const EMAIL_FIRST = '<form><input type=email><button>Next</button></form>';
const NEWSLETTER = '<form><input type=email name=email><button>Subscribe</button></form>';
/** By itself this is no sign-in, so it is a wall only by the way that it was reached. */
const KEY_FORM = '<form method=post><input type=password name=pass><button>Go</button></form>';
const gate = publish(site, KEY_FORM, '/gate');
const login = publish(site, PASSWORD_FORM, '/login');
const goAnd = (url, source) => lane.script(`await page.goto(${JSON.stringify(url)}); ${source}`);

describe('on a sign-in path', () => {
  tiered(
    [
      ['a password field', '/login', PASSWORD_FORM],
      ["a field in another site's frame", '/login', frame(publish(site, PASSWORD_FORM, '/box', 'id.example'))],
    ],
    [
      ['a password field', '/Login.php?next=/', PASSWORD_FORM],
      ['a password field', '/app#/sign-in', PASSWORD_FORM],
      ['a password field and long terms', '/signin', PASSWORD_FORM + ARTICLE],
      ['a one-time code', '/auth/step', '<input autocomplete=one-time-code>'],
      ['an address first', '/sso/start', EMAIL_FIRST],
      ['a field in an open shadow root', '/login', inShadow('open', inShadow('open', PASSWORD_FORM))],
    ],
  )('%s at %s is a wall', async (_, path, page) => {
    const url = publish(site, page, path);
    expect(await lane.go(url)).toMatchObject({ ...LOGIN, blocked: { ...LOGIN.blocked, url } });
  });

  tiered(
    [
      ['a login box beside a manual', '/docs/auth/', PASSWORD_FORM + ARTICLE],
      ['a hidden form', '/login', `<div hidden>${PASSWORD_FORM}</div>`],
    ],
    [
      ['a manual', '/docs/auth/', ARTICLE],
      ['a newsletter box', '/docs/auth/', `<h1>How to log in</h1>${NEWSLETTER}`],
      ['a search box', '/docs/login', '<input name=q placeholder="Search by user">'],
      ['a form in a hidden frame', '/login', frame(gate, 'display:none')],
      ['a password field', '/authors/login-tips', KEY_FORM],
    ],
  )('%s at %s is no wall', async (_, path, page) => {
    expect(await lane.go(publish(site, page, path))).toEqual(clean);
  });
});

describe('on any other path', () => {
  const SHOW_FORM = `document.body.innerHTML = '${KEY_FORM}'`;

  tiered(
    [
      ['the server', redirect(gate)],
      ['a script', `<script>location = '${gate}'</script>`],
    ],
    [
      ['a meta refresh', `<meta http-equiv=refresh content="0;url=${gate}">`],
      [
        'a form that posts itself',
        `<form method=post action="${gate}"></form><script>document.forms[0].submit()</script>`,
      ],
      ['a router', `<body><script>history.pushState(0, '', 'welcome'); ${SHOW_FORM}</script>`],
    ],
  )('a form is a wall after a redirect by %s', async (_, page) => {
    const go = `await page.goto(${JSON.stringify(publish(site, page))}, { waitUntil: 'commit' })`;
    expect(await lane.script(`${go}; await page.waitForSelector('[type=password]')`)).toMatchObject(LOGIN);
  });

  test('a page that is only a sign-in form is a wall', async () => {
    expect(await lane.go(publish(site, `<h1>Webmail</h1>${PASSWORD_FORM}<p>Get support`))).toMatchObject(LOGIN);
  });

  test('a page with a few paragraphs and a login box is no wall', async () => {
    const news = '<p>The ferry runs again from Monday, at the usual times.</p>'.repeat(5);
    expect(await lane.go(publish(site, PASSWORD_FORM + news))).toEqual(clean);
  });

  thorough('a late redirect counts although the agent has read the page', async () => {
    const session = held(answer(401, {}));
    const app = publish(
      site,
      `<script>fetch('${publish(site, session.handler)}').then(() => location = '${gate}')</script>`,
    );
    await goAnd(app, 'await page.title()');
    session.release();
    expect(await lane.script("await page.waitForSelector('[type=password]')")).toMatchObject(LOGIN);
  });

  thorough('the redirect is remembered through a reload and a step back, and not by a new visit', async () => {
    await lane.go(publish(site, redirect(gate)));
    expect(await lane.script('await page.reload()')).toMatchObject(LOGIN);
    expect(await lane.go(gate)).toEqual(clean);
    const other = publish(site, KEY_FORM);
    await lane.go(publish(site, redirect(other)));
    expect(await goAnd(publish(site, 'Elsewhere'), "await page.goBack({ waitUntil: 'commit' })")).toMatchObject(LOGIN);
  });

  tiered(
    [['a button', `<a onclick="location = '${gate}'">Go</a>`]],
    [
      ['a link', `<a href="${gate}">Go</a>`],
      ['a router', `<a>Go</a><script>onclick = () => { history.pushState(0, '', 'keys'); ${SHOW_FORM} }</script>`],
    ],
  )('a form that the agent opened with %s is no wall', async (_, page) => {
    const source = "await page.click('a'); await page.waitForSelector('[type=password]')";
    expect(await goAnd(publish(site, page), source)).toEqual(clean);
  });

  thorough('a login box beside an article is no wall, even after a redirect', async () => {
    expect(await lane.go(publish(site, redirect(publish(site, KEY_FORM + ARTICLE))))).toEqual(clean);
  });

  thorough('a redirect back to what the agent asked for is no wall', async () => {
    let signedIn = false;
    const signIn = publish(site, (request, response) => {
      signedIn = request.method === 'POST';
      (signedIn ? redirect(keys) : answer(200, {}, KEY_FORM))(request, response);
    });
    const keys = publish(site, (...exchange) => (signedIn ? answer(200, {}, KEY_FORM) : redirect(signIn))(...exchange));
    expect(await lane.go(keys)).toMatchObject(LOGIN);
    expect(await lane.script(`await page.click('button'); await page.waitForURL('${keys}')`)).toEqual(clean);
  });

  thorough('a trailing slash is no redirect', async () => {
    site.pages['/news'] = redirect('/news/');
    site.pages['/news/'] = KEY_FORM;
    expect(await lane.go(site.url('/news'))).toEqual(clean);
  });
});

describe('HTTP authentication', () => {
  async function expectPromptIsWall(here, headless) {
    for (const body of ['Unauthorized', '']) {
      const url = publish(site, answer(401, { 'WWW-Authenticate': 'Basic realm="staff"' }, body));
      const reply = await failure(here.go(publish(site, redirect(url)), { timeoutSeconds: 10 }));
      expect(reply).toMatchObject({ code: 'SCRIPT_RAISED', ...LOGIN, blocked: { ...LOGIN.blocked, url } });
      expect(reply.blocked.hint.includes('sites can tell')).toBe(headless);
      expect(await here.script('')).toMatchObject(LOGIN);
    }
    expect(await here.go(publish(site, answer(401, { 'WWW-Authenticate': 'Bearer' })))).toEqual(clean);
  }

  test('a prompt is a wall, and a refused token is not', () => expectPromptIsWall(lane, true));

  // A browser with a window shows the prompt, which a headless one does not, so this is no mere repeat.
  thorough('the same holds under Xvnc', async ({ skip }) => {
    skip(lackOf('xvnc') !== undefined);
    const own = ownPillion({ PILLION_DISPLAY: 'xvnc' });
    await expectPromptIsWall(await (await own.connect()).lane(), false);
  });
});

describe('the check', () => {
  const unchecked = (reply) => expect([reply.wallChecked, reply.blocked]).toEqual([false, undefined]);

  test('can be turned off', async () => {
    unchecked(await lane.go(login, { checkWall: false }));
  });

  test('is reported with a failure', async () => {
    expect(await failure(goAnd(login, "throw new Error('no report here')"))).toMatchObject(LOGIN);
  });

  test('judges the page that a last click leads to', async () => {
    const slow = publish(site, (...exchange) => setTimeout(answer(200, {}, PASSWORD_FORM), 150, ...exchange), '/login');
    const start = publish(site, `<a href="${slow}">Go</a>`);
    expect(await goAnd(start, "await page.evaluate(() => document.querySelector('a').click())")).toMatchObject(LOGIN);
  });

  thorough('judges the page that stays when a link has no content', async () => {
    const start = publish(site, `${PASSWORD_FORM}<a href="${publish(site, answer(204, {}, ''))}">Go</a>`, '/login');
    expect(await goAnd(start, "await page.evaluate(() => document.querySelector('a').click())")).toMatchObject(LOGIN);
  });

  test('is neither seen nor misled by the page', async () => {
    const traps = `<script>
      const before = Object.keys(window);
      window.touched = [];
      for (const name of ['getElementById', 'createTreeWalker']) document[name] = () => { touched.push(name) };
      Element.prototype.checkVisibility = () => { touched.push('checkVisibility') };
      new MutationObserver(() => touched.push('DOM')).observe(document, { attributes: true, subtree: true });
    </script>`;
    expect(await lane.go(publish(site, PASSWORD_FORM + traps, '/login'))).toMatchObject(LOGIN);
    const added = 'Object.keys(window).filter((name) => !before.includes(name))';
    expect(await lane.run(`return page.evaluate('[touched, ${added}]')`)).toEqual([[], ['touched']]);
  });

  test('is not misled by elements named after DOM properties', async () => {
    const names = ['title', 'body', 'getElementById', 'createTreeWalker', 'defaultView'];
    const fields = [
      'parentElement',
      'getBoundingClientRect',
      'querySelectorAll',
      'matches',
      'nextSibling',
      'shadowRoot',
    ];
    const page = `${names.map((name) => `<img name=${name}>`).join('')}
      <form>${fields.map((name) => `<input type=hidden name=${name}>`).join('')}<input type=password></form>`;
    expect(await lane.go(publish(site, page, '/login'))).toMatchObject(LOGIN);
  });

  thorough("leaves a script the page's response bodies", async () => {
    const body = await lane.run(`return (await page.goto(${JSON.stringify(publish(site, ARTICLE))})).text()`);
    expect(body).toContain(ARTICLE);
  });

  thorough('works in a popup', async () => {
    const opener = publish(site, `<a target=_blank href="${publish(site, redirect(gate))}">Go</a>`);
    await goAnd(opener, "const opening = page.waitForEvent('popup'); await page.click('a'); await opening");
    const [{ tab: first }, { tab }] = await lane.call('listTabs');
    expect(await lane.script('', { tab })).toMatchObject(LOGIN);
    await lane.call('closeTabs', { tabs: [first] });
  });

  tiered(
    [
      [
        'is in a dialog',
        () => "await page.evaluate(() => { setTimeout(() => { navigator.sendBeacon('/asking'); alert(1) }) })",
      ],
    ],
    [
      [
        'loops',
        () => "await page.evaluate(() => { setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); }) })",
      ],
      ['awaits headers', () => `await page.evaluate(() => { location = '${publish(site, () => {})}' })`],
      [
        'is half written',
        () =>
          `await page.goto('${publish(site, (_, response) => response.write(`<!doctype html>${ARTICLE}`))}', { waitUntil: 'commit' })`,
      ],
      ['has crashed', () => "await page.goto('chrome://crash').catch(() => {})"],
    ],
  )('never calls a page clean that %s', async (what, source) => {
    await lane.call('closeAllTabs');
    await lane.go(publish(site, 'Calm'));
    await lane.script(source(), { checkWall: false });
    if (what === 'loops') await site.saw('/looping');
    if (what === 'is in a dialog') await site.saw('/asking');
    unchecked(await lane.script(''));
  });
});
