import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from '../support/chromium.js';
import { openViewer } from '../support/person.js';
import { failure, makePillion } from '../support/pillion.js';
import { startSite } from '../support/site.js';
import { describeOnDisplays } from '../support/thorough.js';

const PASSWORD = 'Correct horse #9';
const [FIELD, SIGNED_IN] = ['#ffe000', '#00c800'];
const html = { 'content-type': 'text/html; charset=utf-8' };

let person;
beforeAll(async () => {
  person = await launchPerson();
});
afterAll(() => person.close());

/** The bank sets a session cookie, which is the kind that a restart loses most easily. */
const startBank = () =>
  startSite({
    '/login': `<title>Sign in</title><h1>Sign in</h1><form method="post" action="/session">
      <p><input name="user" style="background: ${FIELD}"><p><input name="password" type="password"><p><button>Sign in</button></form>`,
    async '/session'(request, response) {
      const form = new URLSearchParams(await text(request));
      const cookie = form.get('password') === PASSWORD ? { 'set-cookie': `user=${form.get('user')}; HttpOnly` } : {};
      response.writeHead(303, { location: '/account', ...cookie }).end();
    },
    '/account'(request, response) {
      const user = request.headers.cookie?.match(/user=(\w+)/)?.[1];
      if (!user) return response.writeHead(302, { location: '/login' }).end();
      response.writeHead(200, html).end(`<body bgcolor="${SIGNED_IN}"><h1>Welcome, ${user}</h1>`);
    },
  });

describeOnDisplays(['xvnc', 'headless'], (display) => {
  test('an agent meets a login, a person signs in, and the login outlasts a restart', async () => {
    const site = await startBank();
    const pillion = makePillion({ PILLION_DISPLAY: display });
    onTestFinished(() => pillion.end().finally(site.close));
    const agent = await pillion.connect();
    const lane = await agent.lane({ label: 'Statements' });
    const heading = 'return page.textContent("h1")';

    const { blocked } = await lane.go(site.url('/account'));
    expect(blocked).toMatchObject({ kind: 'login', url: site.url('/login') });
    expect(await lane.run(heading)).toBe('Sign in');
    const { state, url } = await lane.call('showBrowser', { reason: 'Please sign in to the bank' });
    expect(state).toBe('shown');

    const viewer = await openViewer(person, url);
    await viewer.lit('handoff.awaitingClose');
    await Promise.all(['Statements', 'Please sign in to the bank', site.url(''), 'Your turn'].map(viewer.sees));
    expect((await failure(lane.run(heading))).code).toBe('PERSON_HAS_CONTROL');
    const waiting = lane.call('showBrowser', { waitSeconds: 50 });

    await viewer.click(FIELD);
    await viewer.page.keyboard.type('ann');
    await viewer.page.keyboard.press('Tab');
    await viewer.page.keyboard.type(`${PASSWORD}\n`);
    await viewer.find(SIGNED_IN);
    await viewer.note.fill('Use the joint account');
    await viewer.button('Done').click();

    expect(await waiting).toMatchObject({ state: 'rehidden', outcome: 'done', note: 'Use the joint account' });
    await viewer.lit('handoff.rehidden');
    await viewer.sees('Handed back');
    expect(viewer.problems).toEqual([]);
    const signedIn = await lane.script(heading);
    expect(signedIn.returned).toBe('Welcome, ann');
    expect(signedIn.blocked).toBeUndefined();

    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    const later = await (await pillion.connect()).lane();
    await later.go(site.url('/account'));
    expect(await later.run(heading)).toBe('Welcome, ann');
  });
});
