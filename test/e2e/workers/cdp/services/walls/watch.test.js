import { afterAll, describe, test } from 'vitest';
import { sharePillion } from '../../../../../support/shared.js';
import { startSite } from '../../../../../support/site.js';
import { thorough } from '../../../../../support/thorough.js';
import { answer, frame, held, PASSWORD_FORM, publish, redirect } from '../../../../../support/walls.js';

// A script in the lane acts for the person here. Scripts may run during a handoff until a viewer connects.

const site = await startSite();
const shared = sharePillion();
afterAll(() => site.close());

const UNBLOCKED = { state: 'rehidden', outcome: 'unblocked' };
const OPEN = { state: 'shown' };
const CHALLENGE = answer(403, { 'cf-mitigated': 'challenge' });
const SIGNED_IN = 'Welcome <div hidden><button>Sign out</button></div>';
const app = (page, path) => publish(site, page, path, 'app.example');
const provider = (page, path) => publish(site, page, path, 'id.example');

/** A handoff on the page at `url`. `stays()` waits twice as long as a page takes to settle. */
async function handOver(url, before = '') {
  const lane = await shared.agent.lane();
  await lane.script(`await page.goto(${JSON.stringify(url)}).catch(() => {}); ${before}`);
  const wait = (waitSeconds, until = 'unblocked') => lane.call('showBrowser', { until, waitSeconds });
  await wait(0, 'closed');
  return {
    lane,
    wait,
    stays: () => wait(3),
    ends: () => wait(30),
    visit: (next) => lane.script(`await page.goto(${JSON.stringify(next)}).catch(() => {})`),
  };
}

describe.concurrent('until unblocked', () => {
  thorough('the handoff of a login ends only back on the origin asked for, and past every step', async ({ expect }) => {
    const { stays, ends, visit } = await handOver(app(redirect(provider(PASSWORD_FORM, '/login'))));
    await visit(provider('Approve the request on your phone', '/push'));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app('Approve the request on your phone', '/auth/push'));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app(SIGNED_IN));
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  test('a wrong password that brings the form back at another address does not end the handoff', async ({ expect }) => {
    const { stays, ends, visit } = await handOver(app(redirect(app(PASSWORD_FORM, '/gate'))));
    await visit(app(`Wrong password${PASSWORD_FORM}`, '/session'));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app(SIGNED_IN));
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  test('a second factor with no field does not end the handoff, whatever its address and words', async ({ expect }) => {
    const url = app(redirect(app(PASSWORD_FORM, '/login')));
    const { stays, ends, visit } = await handOver(url);
    await visit(app('<h1>Check your phone</h1><a href=/logout>Sign out</a>', '/session/verify'));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app('<h1>Prüfen Sie Ihr Telefon</h1><a href=/logout>Abmelden</a>', '/s/2'));
    expect(await stays()).toMatchObject(OPEN);
    site.pages[new URL(url).pathname] = 'Drei Bestellungen';
    await visit(url);
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough("a login that starts at the identity provider ends with the provider's grant", async ({ expect }) => {
    const callback = app(redirect(app('Welcome')));
    const { stays, ends, visit } = await handOver(provider(PASSWORD_FORM, '/login'));
    await visit(provider(redirect(`${callback}?error=access_denied`)));
    expect(await stays()).toMatchObject(OPEN);
    await visit(provider(redirect(`${callback}?code=4411`)));
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('a link that the agent followed to another site is what it asked for', async ({ expect }) => {
    const next = provider(PASSWORD_FORM, '/step');
    const first = provider(`${PASSWORD_FORM}<a href="${next}">Try another way</a>`, '/login');
    const start = publish(site, `<a href="${app(redirect(first))}">Report</a>`);
    const clicks = `await page.click('a'); await page.waitForURL('${first}');
      await page.click('a'); await page.waitForURL('${next}'); await page.goBack({ waitUntil: 'commit' })`;
    const { stays, ends, visit } = await handOver(start, clicks);
    await visit(provider('Approve the request on your phone'));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app(SIGNED_IN));
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('the handoff of an HTTP prompt ends when the page behind it loads', async ({ expect }) => {
    const url = app(answer(401, { 'www-authenticate': 'Basic realm="staff"' }));
    const { stays, ends, visit } = await handOver(url);
    expect(await stays()).toMatchObject(OPEN);
    site.pages[new URL(url).pathname] = 'Staff only';
    await visit(url);
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('a captcha ends the handoff once solved, unless it has come back by then', async ({ expect }) => {
    const widget = frame(publish(site, 'A widget', '/box', 'challenges.cloudflare.com'));
    const { lane, wait, stays, ends } = await handOver(app(`${widget}<input type=hidden name=cf-turnstile-response>`));
    const fill = (token) => lane.script(`await page.evaluate("document.querySelector('input').value = '${token}'")`);
    await fill('token');
    expect(await wait(3, 'closed')).toMatchObject(OPEN);
    await fill('');
    await wait(1, 'closed');
    expect(await stays()).toMatchObject(OPEN);
    await fill('token');
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('a challenge that gives way to a login, or to an error, has not gone', async ({ expect }) => {
    const { stays, ends, visit } = await handOver(app(CHALLENGE));
    await visit(app((request) => request.socket.destroy()));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app(`<meta http-equiv=refresh content="2;url=${app(PASSWORD_FORM, '/login')}">Thank you`));
    expect(await stays()).toMatchObject(OPEN);
    await visit(app(SIGNED_IN));
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('a page that cannot be checked has not been cleared', async ({ expect }) => {
    const next = held(answer(200, {}, 'Welcome'));
    const { lane, stays, ends } = await handOver(app('<div id=px-captcha>Press and hold</div>'));
    const leave = `document.body.replaceChildren(); location = '${app(next.handler)}'`;
    await lane.script(`await page.evaluate(() => { ${leave} })`, { checkWall: false });
    await next.asked;
    expect(await stays()).toMatchObject(OPEN);
    next.release();
    expect(await ends()).toMatchObject(UNBLOCKED);
  });

  thorough('closing the tab is no way past its wall', async ({ expect }) => {
    const { lane, stays } = await handOver(app(CHALLENGE));
    await lane.call('closeAllTabs');
    expect((await stays()).outcome).not.toBe('unblocked');
  });

  thorough('a handoff that began with no wall never ends', async ({ expect }) => {
    const { stays, visit } = await handOver(app('Choose a seat'));
    await visit(app('Thank you'));
    expect(await stays()).toMatchObject(OPEN);
  });
});
