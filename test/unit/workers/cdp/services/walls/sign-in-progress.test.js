import { describe, expect, test } from 'vitest';
import { SignInProgress } from '../../../../../../src/workers/cdp/services/walls/sign-in-progress.ts';
import { HOME, PASSWORD, page } from '../../../../../support/wall-measurements.js';

const [ORDERS, PROVIDER] = [`${HOME}orders`, 'https://id.example/'];
const at = (url, { text = '', signOut, offersSignIn = false, ...more } = {}) =>
  page({ url: new URL(url, HOME).href, session: { shortText: text, signOut, offersSignIn }, ...more });
const redirect = (from, url) => ({ from, url, isRedirect: true });

/** Judges `last`, for an agent that asked for `asked` and got `wall`. */
function isComplete({ asked, wall }, last, hops = []) {
  const progress = new SignInProgress(wall, { asked: [asked], redirected: asked === wall.url ? [] : [asked] });
  progress.meet(wall);
  for (const hop of hops) progress.follow(hop);
  return progress.isComplete(last);
}

describe("after a redirect to the site's own sign-in", () => {
  const start = { asked: ORDERS, wall: at('/login') };

  test.each([
    ['the page that was asked for', at('https://www.shop.example/orders')],
    ['a page that offers to sign out', at('/home', { signOut: 'caption' })],
    ['a full page that does so in another language', at('/start', { signOut: 'address' })],
  ])('%s shows that the person is through', (_, last) => expect(isComplete(start, last)).toBe(true));

  test.each([
    ['a second factor', at('/session/verify', { heading: 'Check your phone' })],
    ['a second factor in unknown words, at an unknown address', at('/s/2', { text: 'Prüfen Sie Ihr Telefon' })],
    ['the same with a link to sign out', at('/s/2', { text: 'Prüfen Sie', signOut: 'address', bare: true })],
    ['a second factor that offers to sign out', at('/s/2', { text: 'Approve the request', signOut: 'caption' })],
    ['a second factor at the address asked for', at(ORDERS, { text: 'We sent a link to your inbox' })],
    ['the form at the address asked for', at(ORDERS, { fields: [PASSWORD] })],
    ['an offer to sign in at the address asked for', at(ORDERS, { offersSignIn: true })],
    ['a long public page', at('/privacy', { readable: true })],
    ["the person's mail", at('https://mail.example/', { signOut: 'caption' })],
  ])('%s does not', (_, last) => expect(isComplete(start, last)).toBe(false));
});

describe('at a sign-in that the agent went to itself', () => {
  const direct = (url, more) => ({ asked: at(url).url, wall: at(url, more) });
  const request = `${PROVIDER}authorize?client_id=shop&redirect_uri=${encodeURIComponent(`${HOME}cb`)}`;
  const granted = [redirect(PROVIDER, `${HOME}cb?code=1`), redirect(`${HOME}cb?code=1`, `${HOME}home`)];

  test.each([`${PROVIDER}login`, request, `${PROVIDER}login?return_to=${encodeURIComponent(request)}`])(
    "a provider's grant completes %s, and its refusal does not",
    (url) => {
      expect(isComplete(direct(url), at('/home'), granted)).toBe(true);
      expect(isComplete(direct(url), at('/home'), [redirect(PROVIDER, `${HOME}cb?error=access_denied`)])).toBe(false);
    },
  );

  test('a posted SAML response is a grant, and a request to another service is none', () => {
    const posted = (postData) => [{ from: PROVIDER, url: `${HOME}acs`, postData, isRedirect: false }];
    expect(isComplete(direct(`${PROVIDER}login`), at('/home'), posted('SAMLResponse=PD94'))).toBe(true);
    expect(isComplete(direct(`${PROVIDER}login`), at('/home'), posted('SAMLRequest=PD94&token=1'))).toBe(false);
  });

  test("the provider's own pages do not count if it is to return elsewhere", () => {
    expect(isComplete(direct(request), at(`${PROVIDER}me`, { signOut: 'caption' }))).toBe(false);
  });

  test('the page that it returns to counts after a redirect, and not after a link', () => {
    const start = direct('/login?next=/news');
    expect(isComplete(start, at('/news'), [redirect(`${HOME}login`, `${HOME}news`)])).toBe(true);
    expect(isComplete(start, at('/news'), [{ from: `${HOME}login`, url: `${HOME}news` }])).toBe(false);
  });

  test('a form in place must give way to content, or to a way of signing out that it did not have', () => {
    expect(isComplete(direct('/app'), at('/app'))).toBe(false);
    expect(isComplete(direct('/app'), at('/app', { readable: true }))).toBe(true);
    expect(isComplete(direct('/app'), at('/app', { signOut: 'caption' }))).toBe(true);
    expect(isComplete(direct('/app', { signOut: 'caption' }), at('/app', { signOut: 'caption' }))).toBe(false);
  });
});
